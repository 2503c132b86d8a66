import pytest

from core.errors import Refusal
from ontology.discovery import tokens
from ontology.discovery.clusters import find_subjects, suggested_number
from ontology.discovery.findings import ClusterSettings, Source, Trial
from tagging.methods.rules import RuleSet
from tagging.methods.tagger import scan_of
from tests.fixtures.discovering import subject_sections

SOURCES = [Source(at, 1, None, title, text) for at, (_, title, text) in enumerate(subject_sections())]


def terms_with(**settings):
    return {term for it in find_subjects(SOURCES, ClusterSettings(**settings)).subjects for term in it.terms}


def test_the_suggested_number_recovers_the_subjects_with_progress():
    shares = []
    found = find_subjects(SOURCES, ClusterSettings(), lambda share, step: shares.append(share))
    assert found.suggested == 3
    assert sorted(sorted(it.members) for it in found.subjects) == [list(range(at, at + 12)) for at in (0, 12, 24)]
    assert shares == sorted(shares)
    assert shares[-1] > 0.9


def test_a_silhouette_that_creeps_up_is_cut_where_it_levels_off():
    silhouettes = {2: 0.08, 8: 0.15, 16: 0.22, 24: 0.23, 40: 0.24}
    assert suggested_number([Trial(number, 0, it) for number, it in silhouettes.items()]) == 16


def test_terms_are_whole_words_and_follow_the_settings():
    assert {"cavitation", "vegetation", "phasing"} <= terms_with()
    assert not {"January", "the", "cavitation"} & terms_with(stop_words=("Cavitations",), most_percent=100)
    assert len(terms_with(features=10)) <= 10


@pytest.mark.parametrize("number", [3, 7])
def test_a_rules_stated_precision_and_recall_are_what_the_tagger_gives(number):
    subjects = find_subjects(SOURCES, ClusterSettings(clusters=number)).subjects
    assert len(subjects) == number
    with_rules = [it for it in subjects if it.start]
    assert len(with_rules) >= 3
    for subject in with_rules:
        rules = RuleSet({1: subject.start.rule})
        tallies = {it.id: rules.tally(scan_of(it.title, it.text), len(it.title)) for it in SOURCES}
        picked = {pk for pk, tally in tallies.items() if tally and tally[0].is_met}
        right = len(picked & {*subject.members})
        assert (right / len(picked), right / len(subject.members)) == (subject.start.precision, subject.start.recall)
        assert number != 3 or picked == {*subject.members}


def test_a_large_library_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(tokens, "MOST_SECTIONS", 30)
    assert find_subjects(SOURCES, ClusterSettings()).left_out["not in the random sample"] == 6


@pytest.mark.parametrize(
    ("sources", "settings", "message"),
    [
        (SOURCES[:4], {}, "needs 10 sections"),
        (SOURCES, {"clusters": 30}, "Ask for 12 at most"),
        (SOURCES, {"least_percent": 45, "most_percent": 50}, "Only 0 terms"),
        (SOURCES[:1] * 12, {"most_percent": 100}, "same terms"),
    ],
)
def test_what_cannot_be_clustered_is_refused_with_the_cause(sources, settings, message):
    with pytest.raises(Refusal, match=message):
        find_subjects(sources, ClusterSettings(**settings))
