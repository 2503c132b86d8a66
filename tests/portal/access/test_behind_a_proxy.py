"""A running site with all that an agency puts around it: nginx with HTTPS, a provider of OpenID Connect, and email."""

import email
import email.policy
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import requests
from aiosmtpd.controller import Controller
from django.conf import settings
from oidc_provider_mock import run_server_in_thread

from tests.fixtures.services import free_port
from tests.fixtures.sites import Site, eventually


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    if not shutil.which("nginx"):
        pytest.skip("nginx is not on PATH")
    folder, port, mail = tmp_path_factory.mktemp("proxied"), free_port(), Mailbox()
    openssl = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
    openssl += "-addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
    subprocess.run(openssl.split(), cwd=folder, check=True, capture_output=True)
    (smtp := Controller(mail, "127.0.0.1", free_port())).start()
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as provider:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        site = Site(
            folder,
            MILEPOST_URL=f"https://localhost:{port}",
            EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}",
            MILEPOST_OIDC_URL=f"http://localhost:{provider.server_port}",
            MILEPOST_OIDC_CLIENT_ID="milepost",
            MILEPOST_OIDC_SECRET="for a test",
            MILEPOST_OIDC_GROUPS="cn=library,o=dot=Librarian; bridges=Bridge office",
        )
        with site.serving(), site.process("nginx", "-e", "stderr", "-p", folder, "-c", _configured(site, port)):
            site.direct, site.url = site.url, f"https://localhost:{port}"
            patch.setenv("REQUESTS_CA_BUNDLE", str(folder / "certificate.pem"))
            eventually(lambda: requests.get(f"{site.url}/health/").ok)
            yield SimpleNamespace(site=site, url=site.url, mail=mail, provider=site.environment["MILEPOST_OIDC_URL"])
    smtp.stop()


def _configured(site, port):
    """The project's own file, with this test's ports and certificate."""
    text = (settings.ASSETS / "deploy" / "nginx.conf").read_text()
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "http://127.0.0.1:8000": site.url,
        "/etc/ssl/milepost": str(site.folder),
    }.items():
        assert theirs in text
        text = text.replace(theirs, ours)
    paths = "".join(f"{it}_temp_path {it};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths} {text} }}"
    (site.folder / "nginx.conf").write_text(whole)
    return site.folder / "nginx.conf"


def through_provider(agency, subject, **claims):
    requests.put(f"{agency.provider}/users/{subject}", json=claims).raise_for_status()
    session = requests.Session()
    link = re.search(r'href="(/account/oidc/[^"]+)', session.get(f"{agency.url}/account/sign-in/?next=/account/").text)
    session.landed = session.post(session.get(agency.url + link[1]).url, {"sub": subject})
    return session


def test_the_agency_settings_pass_djangos_deployment_check(agency):
    done = agency.site.run("check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr


def test_it_is_served_over_https_alone(agency):
    session = agency.site.signed_in()
    page = session.get(f"{agency.url}/admin/")
    assert "Your tools" in page.text
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert [cookie.secure for cookie in session.cookies] == [True, True]
    assert f"Sitemap: {agency.url}/sitemap.xml" in requests.get(f"{agency.url}/robots.txt").text
    assert requests.get(f"{agency.site.direct}/help/", allow_redirects=False).next.url == f"{agency.url}/help/"
    job = agency.site.upload(session, settings.ASSETS / "samples" / "manuals" / "sample-project-delivery-manual.pdf")
    assert "/admin/core/job/" in job.url


def test_a_forged_address_does_not_get_round_the_limit_on_guesses(agency):
    def guess(at):
        session = requests.Session()
        session.headers["X-Forwarded-For"] = f"192.0.2.{at}"
        return agency.site.post(session, "/account/sign-in/", {"username": "nobody", "password": "no"}, check=False)

    assert [guess(at).status_code for at in range(6)] == [200] * 5 + [429]


def test_single_sign_on_makes_an_account_whose_roles_follow_the_provider(agency):
    claims = {"preferred_username": "lee", "email": "lee@example.org"}
    session = through_provider(agency, "17", groups=["cn=library,o=dot", "Administrator"], **claims)
    assert "Signed in as lee<" in session.landed.text
    tools = session.get(f"{agency.url}/admin/").text
    assert ("Bulk tagging" in tools, "/admin/auth/" in tools) == (True, False)

    again = through_provider(agency, "17", groups=["bridges"], **claims)
    assert "Signed in as lee<" in again.landed.text
    assert [it.get(f"{agency.url}/admin/").status_code for it in (session, again)] == [403, 403]


def test_single_sign_on_never_takes_over_an_account_by_its_name(agency):
    session = through_provider(agency, "18", preferred_username="admin", email="admin@example.org")
    assert re.search(r"Signed in as ([^<]+)", session.landed.text)[1] != "admin"
    assert session.get(f"{agency.url}/admin/").status_code == 403
    assert "did not work" in requests.get(f"{agency.url}/account/oidc/agency/callback/?code=x&state=y").text


def test_a_forgotten_password_is_set_by_a_link_that_works_once(agency):
    site, form = agency.site, {"username": "kim", "email": "kim@example.org", "usable_password": "true"}
    site.post(site.signed_in(), "/admin/auth/user/add/", form | dict.fromkeys(["password1", "password2"], "old-road-7"))
    kim = requests.Session()
    told = [site.post(kim, "/account/reset/", {"email": it}).text for it in ("none@example.org", "KIM@example.org")]
    assert all("on its way" in page for page in told)
    (message,) = agency.mail
    link = re.search(rf"{agency.url}(\S+)", message.get_content())
    page = kim.get(link[0]).url.removeprefix(agency.url)
    site.post(kim, page, dict.fromkeys(["new_password1", "new_password2"], "new-road-8"))
    assert "as kim" in site.post(kim, "/account/sign-in/", {"username": "kim", "password": "new-road-8"}).text
    assert "has been used" in requests.get(link[0]).text
