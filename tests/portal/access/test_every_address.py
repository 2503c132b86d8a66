"""Every address of the site, as every role."""

import csv
import io
import re

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from manuals.models import Edition, Section
from portal.models import Site
from search.suggesting import lexicon
from tests.fixtures.furnishing import (
    addresses,
    content_of,
    furnish_findings,
    furnish_manual,
    furnish_records,
    furnish_shared,
)
from tests.fixtures.library import work
from tests.fixtures.people import client_of, limit_to, person

HOSTILE = "=1+<img src=x>'\""
SECRET, DRAFTED, FOR_ACCOUNTS = "zanzibar", "undecidedzz", "quokka"

# The parts of the admin that each role can open. Jobs and the two look-ups are for all who have tools.
SEARCH = {"search/bestanswer", "search/searchtest", "search/searchcount", "tagging/sample", "core/job"}
TOOLS = {
    "Visitor": set(),
    "Reader": set(),
    "Expert": SEARCH
    | {"search/synonymrule"}
    | {f"ontology/{it}" for it in ("concept", "facet", "change", "discovery", "ontologyfile")},
    "Librarian": SEARCH
    | {"search/vector"}
    | {f"manuals/{it}" for it in ("manual", "draft", "edition", "memo", "editreview", "section")}
    | {f"tagging/{it}" for it in ("draftbatch", "batch", "review", "trainedmodel")}
    | {f"records/{it}" for it in ("recordset", "record", "recordmodel", "storedfield", "foundvalue", "register")}
    | {"records/linkage"},
}
LOOK_UPS = ("/admin/ontology/concept/lookup/", "/admin/ontology/concept/places/")


def questions(hidden):
    """Addresses whose parameters ask for what is hidden, without having its secret word themselves."""
    key = Section.objects.filter(edition__manual=hidden).first().item.key_id
    editions = list(Edition.objects.values_list("pk", flat=True))
    searches = ["", "q=culvert", "q=zanzibat", "q=zanz*", "q=undecidedzy", f"within={key}", "concept=Culvert"]
    searches += [f"edition={it}" for it in editions] + ["in=records", "in=records&q=quokkb", "in=records&q=PIN"]
    pages = ("/search/", "/search/export/", "/api/search", "/admin/tagging/draftbatch/results/")
    return [
        *(f"{page}?{search}" for page in pages for search in searches),
        *(f"/search/values/?facet={it}" for it in ("manual", "within", "edition")),
        *(f"/suggestions/?q={it}" for it in ("zanz", "undec", "cross", "cover")),
        *(f"/admin/ontology/concept/places/?term={it}" for it in ("zanz", "undec", "manual")),
        *(f"/sections/{Section.objects.first().item.key_id}/changes/?to={it}&from={editions[0]}" for it in editions),
        *(f"/admin/ontology/discovery/?kind={it}" for it in ("acronym", "glossary")),
        "/admin/tagging/batch/?kind=single",
        "/admin/tagging/sample/threshold/?concept=culvert&value=0.99",
        "/admin/search/bestanswer/add/?query=culvert",
    ]


def visit(client, path):
    """A look, and then an empty form, whose effect is taken back."""
    looked = client.get(path)
    yield looked, content_of(looked)
    if "sign-out" not in path and "logout" not in path and "?" not in path:
        with transaction.atomic():
            sent = client.post(path)
            content = content_of(sent)
            transaction.set_rollback(True)
        yield sent, content


@pytest.fixture
def hidden(site, settings):
    settings.MIDDLEWARE = [it for it in settings.MIDDLEWARE if "whitenoise" not in it]  # it would look for each address
    owner = person("owner", "Administrator")
    furnish_shared(HOSTILE, owner)
    shown, hidden = furnish_manual(HOSTILE, owner), furnish_manual(SECRET, owner)
    furnish_records(f"{HOSTILE} {FOR_ACCOUNTS}", owner)
    for subject in (hidden, furnish_records(SECRET, owner), furnish_findings(owner, SECRET, [shown, hidden])):
        limit_to(subject, "Bridges")
    work()
    lexicon.catch_up()
    return hidden


def test_nobody_gets_what_is_not_theirs_and_text_stays_text(hidden):
    every = [path for paths in addresses().values() for path in paths] + questions(hidden)
    people = {role: person(role, role) if role != "Visitor" else None for role in TOOLS}
    people |= {"Administrator": User.objects.get(username="owner"), "Member": person("member", "Bridges")}
    faults, opened, told = [], {role: set() for role in people}, {role: set() for role in people}
    for role, user in people.items():
        client, linked = client_of(user, raise_request_exception=False), {}
        for path in every:
            if (
                path.startswith("/admin/")
                and role in ("Visitor", "Reader", "Member")
                and re.search(r"/[2-9]\d*/", path)
            ):
                continue  # they are turned away before any id is looked at
            for response, content in visit(client, path):
                # What is asked for may be repeated: in a redirect, or in the link to sign in.
                said = content.lower().replace(path.lower(), "")
                told[role] |= {(word, path) for word in (SECRET, DRAFTED, FOR_ACCOUNTS) if word in said}
                faults += [(role, path, it) for it in flaws(response, content)]
                if response.status_code == 200:
                    linked |= dict.fromkeys(re.findall(r'<a [^>]*href="(/admin/[^"?#]*)', content), path)
                if response.status_code == 200 and path.count("/") > 3 and not path.startswith(LOOK_UPS):
                    opened[role] |= {"/".join(path.split("/")[2:4])} if path.startswith("/admin/") else set()
        if role in ("Expert", "Librarian"):
            kinds = {re.sub(r"\d+", "", link): link for link in linked}.values()
            faults += [(role, linked[it], f"links to {it}") for it in kinds if client.get(it).status_code == 403]

    forbidden = {"Visitor": {SECRET, DRAFTED, FOR_ACCOUNTS}, "Librarian": {SECRET}, "Member": {DRAFTED}}
    for role in (*TOOLS, "Member"):
        faults += [(role, *it) for it in sorted(told[role]) if it[0] in forbidden.get(role, {SECRET, DRAFTED})]
    assert not faults, "\n".join(map(str, faults))
    assert {role: opened[role] for role in TOOLS} == TOOLS
    assert opened["Administrator"] - TOOLS["Expert"] - TOOLS["Librarian"] == {
        *("auth/user", "auth/group", "portal/site", "portal/token", "core/historyentry", "ontology/reviewpolicy")
    }
    # The walk does come by the secrets, for those who may have them.
    members = " ".join(path for word, path in told["Member"] if word == SECRET)
    for place in ("/search/?q=zanz*", "/search/export/", "/suggestions/", "/feed/", "/pictures/", "/api/records/"):
        assert place in members
    assert DRAFTED in {word for word, _ in told["Librarian"]}
    assert FOR_ACCOUNTS in {word for word, _ in told["Reader"]}


def flaws(response, content):
    kind = response.get("Content-Type", "")
    if response.status_code >= 500:
        yield response.status_code
    if "html" in kind and "script-src 'self';" not in response.get("Content-Security-Policy", ""):
        yield "no policy"
    if re.search(r"[/+](html|xml)\b", kind) and "<img src=x" in content:
        yield "markup"
    if "csv" in kind and any(cell.startswith("=") for row in csv.reader(io.StringIO(content)) for cell in row):
        yield "formula"


def test_a_closed_site_shows_a_visitor_only_the_way_in(hidden):
    Site.objects.create(needs_sign_in=True, revision=1)
    client = client_of(None)
    paths = [path for paths in addresses().values() for path in paths[:1]]
    assert {path for path in paths if client.get(path).status_code == 200} == {
        *("/account/sign-in/", "/account/reset/x/x/", "/colours.css", "/robots.txt", "/health/", "/health/all/")
    }
    assert client.get("/search/?q=culvert").url == "/account/sign-in/?next=/search/%3Fq%3Dculvert"
    assert client.get("/api/search").status_code == 401
    assert client_of(person("reader")).get("/api/search?q=culvert").json()["count"] == 1


def test_no_pages_queries_grow_with_its_rows(site):
    owner = person("owner", "Administrator")
    client = client_of(owner)

    def furnish(name):
        furnish_shared(f"plain{name}", owner)
        manual = furnish_manual("plain", owner, name)
        furnish_records("plain", owner, name)
        furnish_findings(owner, f"plain{name}", [manual])
        person(f"reader{name}", "Reader", f"Group {name}")

    def queries(path):
        content_of(client.get(path))  # for what is kept between requests
        with CaptureQueriesContext(connection) as made:
            content_of(client.get(path))
        return len(made)

    furnish("a")
    furnish("b")
    paths = [paths[0] for paths in addresses().values() if paths] + ["/search/?q=culvert", "/search/?in=records"]
    paths.remove("/admin/tagging/draftbatch/export/")  # a download, which is read 500 sections at a time
    before = {path: queries(path) for path in paths}
    furnish("c")
    furnish("d")
    assert {path: (count, now) for path, count in before.items() if (now := queries(path)) > count} == {}
