import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from portal.access import throttling
from portal.access.roles import ROLES, create_roles, permissions_of
from portal.models import Knock, Token
from tests.fixtures.library import add_manual
from tests.fixtures.people import bearer, client_of, limit_to, person


def sign_in(name, password, address="10.0.0.1", **headers):
    form = {"username": name, "password": password}
    return client_of(None).post("/account/sign-in/", form, REMOTE_ADDR=address, headers=headers).status_code


def test_guessing_is_stopped_for_a_while_without_locking_the_owner_out(site):
    person("ann")
    assert [sign_in(name, "no") for name in ("ann", "ANN", "ann", "ann", "ann", "ann")] == [200] * 5 + [429]
    assert sign_in("ann", "pw") == 429
    assert sign_in("ann", "pw", "10.0.0.2") == 302
    Knock.objects.update(when=F("when") - timedelta(minutes=throttling.MINUTES))
    assert sign_in("ann", "pw") == 302


def test_guesses_are_counted_across_accounts_and_across_addresses(site, monkeypatch):
    monkeypatch.setattr(throttling, "FROM_ONE_ADDRESS", 3)
    monkeypatch.setattr(throttling, "ON_ONE_ACCOUNT", 3)
    person("ann")
    assert [sign_in("ann", "pw") for _ in range(5)] == [302] * 5
    assert [sign_in(f"user{at}", "no") for at in range(4)] == [200, 200, 200, 429]
    assert [sign_in("ann", "no", f"10.1.0.{at}") for at in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize(("proxies", "address"), [(0, "10.0.0.9"), (1, "192.0.2.7"), (2, "6.6.6.6"), (5, "6.6.6.6")])
def test_only_the_sites_own_proxies_are_believed(rf, settings, proxies, address):
    settings.PROXIES = proxies
    request = rf.get("/", REMOTE_ADDR="10.0.0.9", headers={"X-Forwarded-For": "6.6.6.6, 192.0.2.7"})
    assert throttling.address_of(request) == address


def test_the_admin_has_no_sign_in_of_its_own(site):
    person("ann", "Librarian")
    response = client_of(None).post("/admin/login/?next=/admin/core/job/", {"username": "ann", "password": "pw"})
    assert response.url == "/account/sign-in/?next=/admin/core/job/"
    assert client_of(person("bob", "Reader")).get("/admin/", follow=True).status_code == 403


def test_the_roles_have_only_permissions_that_exist_and_keep_their_names(site, admin_client):
    create_roles()
    assert permissions_of(["Expert", "Librarian"]) < permissions_of(["Administrator"])
    page = f"/admin/auth/group/{Group.objects.get(name='Expert').pk}"
    admin_client.post(f"{page}/change/", {"name": "Other"})
    assert admin_client.post(f"{page}/delete/", {"post": "yes"}).status_code == 403
    assert set(Group.objects.values_list("name", flat=True)) == ROLES.keys()


def test_an_administrator_makes_an_account_with_a_role_in_one_step(site):
    create_roles()
    form = {"username": "lee", "usable_password": "true", "password1": "gravel-road-9", "password2": "gravel-road-9"}
    form["groups"] = Group.objects.get(name="Librarian").pk
    client_of(person("ann", "Administrator")).post("/admin/auth/user/add/", form)
    assert "Bulk tagging" in client_of(User.objects.get(username="lee")).get("/admin/").text


def test_a_token_acts_as_its_user_until_it_is_revoked(site):
    limit_to(add_manual("Bridges", "# 1 Piers\nDeep."), "Bridge office")
    ann = client_of(person("ann", "Bridge office"))
    secret = re.search(r"milepost_[\w-]+", ann.post("/account/tokens/", {"name": "Feeds", "days": 30}).text)[0]
    program = client_of(None, headers={"Authorization": f"Bearer {secret}"})
    assert secret not in ann.get("/account/tokens/").text + repr(list(Token.objects.values()))
    assert program.get("/api/search").json()["count"] == 1
    assert program.get("/manuals/bridges/feed/")["Cache-Control"] == "private"
    assert program.get("/account/tokens/").status_code == 302

    assert client_of(person("bob")).post(f"/account/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    ann.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert program.get("/api/search").status_code == 401


def test_a_token_ends_with_its_time_and_with_its_account(site, capsys):
    ann, bob = bearer(person("ann")), person("bob")
    call_command("create_token", "bob")
    bobs = {"Authorization": f"Bearer {capsys.readouterr().out.strip()}"}
    assert [client_of(None).get("/api/search", headers=it).status_code for it in (ann, bobs)] == [200, 200]
    Token.objects.exclude(user=bob).update(expires=timezone.now())
    User.objects.filter(pk=bob.pk).update(is_active=False)
    assert [client_of(None).get("/api/search", headers=it).status_code for it in (ann, bobs)] == [401, 401]


def test_a_large_body_is_refused_before_it_is_read(site, admin_client):
    assert client_of(None).post("/api/manuals", {}, CONTENT_LENGTH=str(2**21)).status_code == 413
    assert admin_client.post("/admin/manuals/manual/add/", {}, CONTENT_LENGTH=str(2**32)).status_code == 413
