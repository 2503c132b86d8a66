import random
from itertools import combinations

import numpy as np
import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import transaction

from manuals.models import Section
from ontology.revisions import current_graph
from tagging.decisions import decide_tag, undo_batch
from tagging.methods.levels import Level
from tagging.quality import lists
from tagging.quality.census import RULED, census_for
from tagging.resolving import levels_of
from tests.fixtures import judging
from tests.fixtures.judging import QUALITY, add_parts, rows_of
from tests.fixtures.library import add_concept, add_manual, section

put_tags = transaction.atomic(judging.put_tags)


@pytest.fixture
def listed(site, admin_client):
    return lambda name, query="": [row[:-1] for row in rows_of(admin_client.get(f"{QUALITY}{name}/?{query}"))]


def test_the_census_follows_every_change(site):
    chance, concepts, batches = random.Random(0), [add_concept(it) for it in ("Culvert", "Ditch", "Pump")], []
    add_manual("Parts", "# 1 S0\n## 1.1 S1\n### 1.1.1 S2\n## 1.2 S3\n# 2 S4")
    for _ in range(80):
        title, step = f"S{chance.randrange(5)}", chance.random()
        if step < 0.4:
            put_tags(title, {it: chance.random() for it in chance.sample(concepts, chance.randrange(3))})
        elif step < 0.8 or not batches:
            verdict = chance.choice(["yes", "mentions", "no", "withdrawn"])
            batches.append(decide_tag(section(title), chance.choice(concepts), verdict, None, chance.random() < 0.4))
        else:
            undo_batch(chance.choice(batches), None)
        if chance.random() < 0.6:
            levels = levels_of(list(Section.objects.values_list("pk", flat=True)), current_graph())
            expected = [(item, *it) for item, own in levels.items() for it in own.items() if it[1] >= Level.MENTIONS]
            assert sorted(census_for(AnonymousUser()).applied.tolist()) == sorted(expected)


def test_a_section_in_two_editions_in_force_counts_once(site):
    add_parts(3, edition="Old")
    add_parts(3, edition="New", keep_earlier=True)
    assert census_for(AnonymousUser()).stock.sections.tolist() == [section(f"S{at}").pk for at in range(3)]


def test_a_concept_is_over_tagged_when_widespread_or_often_rejected(listed):
    culvert, ditch, pump = (add_concept(it) for it in ("Culvert", "Ditch", "Pump"))
    add_parts(200)
    for at in range(11):
        put_tags(f"S{at}", {culvert: at / 10, **({ditch: 0.9, pump: 0.9} if at < 6 else {})})
    for at, verdict in enumerate(["no", "no", "yes", "yes", "mentions"]):
        decide_tag(section(f"S{at}"), ditch, verdict, None)
    assert listed("over-tagged") == [
        ["Culvert Element", "11 6%", "6", "None judged"],
        ["Ditch Element", "4 2%", "3", "2 of 5"],
    ]
    for title in ("S0", "S1"):
        decide_tag(section(title), culvert, "no", None)
    assert [row[0] for row in listed("over-tagged")] == ["Ditch Element"]


def test_unused_concepts_and_untagged_sections_follow_decisions(listed):
    culvert, permit = add_concept("Culvert", parents=[add_concept("Structure")]), add_concept("Permit", facet="Paper")
    add_manual("Hydraulics", "# 1 Heading\n## 1.1 Sizing\nA culvert.\n## 1.2 Forms\nSign here.")
    assert listed("unused") == [["Permit", "Paper"]]
    assert [row[1] for row in listed("untagged")] == ["Sign here."]
    assert len(listed("untagged", f"facet={permit.facet_id}")) == 2
    decide_tag(section("Sizing"), culvert, "no", None)
    decide_tag(section("Forms"), permit, "yes", None)
    assert [row[0] for row in listed("unused")] == ["Culvert", "Structure"]
    assert listed("unused", f"facet={permit.facet_id}") == []
    assert [row[1] for row in listed("untagged")] == ["A culvert."]


def test_concepts_that_occur_together_are_no_kin(listed):
    legal, suit = add_concept("Legal"), add_concept("Lawsuit")
    tort = add_concept("Tort", parents=[add_concept("Claim", parents=[legal, suit])])
    add_parts(6)
    for at in range(6):
        put_tags(f"S{at}", {legal: 0.9, suit: 0.2, tort: 0.9})
    decide_tag(section("S0"), suit, "no", None)
    assert listed("together") == [["Lawsuit Element", "Legal Element", "5 of 6 83%"]]
    decide_tag(section("S1"), suit, "no", None)
    assert listed("together") == []


def test_comparing_by_frequency_misses_no_pair(monkeypatch):
    monkeypatch.setattr(lists, "AT_ONCE", 7)
    chance = random.Random(0)
    bases = [chance.sample(range(200), size) for size in (4, 6, 10, 30, 35, 100)]
    items = [{it for it in bases[at % 6] if chance.random() < 0.88} for at in range(60)]
    expected = {
        frozenset((a, b))
        for a, b in combinations(range(60), 2)
        if (both := len(items[a] & items[b])) >= lists.FEWEST and both / len(items[a] | items[b]) >= lists.TOGETHER
    }
    rows = np.array([(item, concept, 3) for concept, own in enumerate(items) for item in own], RULED)
    found = [frozenset(it[:2]) for it in lists._close_pairs(rows)]
    assert len(found) == len(expected) > 20
    assert set(found) == expected
