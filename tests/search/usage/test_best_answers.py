import pytest

from core.attachments import attached_to
from core.errors import Refusal
from core.models import HistoryEntry
from ontology.revisions import current_revision
from search.models.usage import BestAnswer
from search.usage.best_answers import delete_best_answer, pinned_keys, save_best_answer
from tests.fixtures.library import add_manual, section


@pytest.fixture
def keys(site):
    add_manual("Drainage", "# 1 Pipes\nSteel pipe.\n# 2 Ditches\nGrass.")
    return section("Ditches").item.key_id, section("Pipes").item.key_id


def pinned(query):
    return pinned_keys(query, current_revision())


def test_each_phrasing_gives_the_sections_in_order_whatever_its_endings(keys):
    save_best_answer(BestAnswer(), "steel pipes\r\n\r\nSteel pipe\r\nsizing a ditch", keys, None)
    assert pinned("Steel  Pipe") == pinned('"steel pipes"') == pinned("size a ditch") == keys
    assert pinned("steel -pipe") == pinned("steel") == pinned("") == ()


def test_a_change_takes_effect_at_once_and_leaves_history(keys, django_assert_num_queries):
    answer = BestAnswer()
    save_best_answer(answer, "pipe", keys, None)
    assert pinned("pipe") == keys
    revision = current_revision()
    with django_assert_num_queries(0):
        pinned_keys("other", revision)
    save_best_answer(answer, "pipe", keys[1:], None)
    assert pinned("pipe") == keys[1:]
    assert attached_to(keys) == {keys[1]: ["the best answer for “pipe”"]}
    delete_best_answer(answer, None)
    assert pinned("pipe") == ()
    entries = HistoryEntry.objects.filter(model="search.bestanswer").order_by("pk")
    assert [it.before and it.before["sections"] for it in entries] == [None, list(keys), list(keys[1:])]


@pytest.mark.parametrize(
    ("query", "count", "cause"),
    [
        ("ditch\nPipes", 1, "one of these phrasings already"),
        ("", 1, "at least one word"),
        ("ditch\n???", 1, "at least one word"),
        ("ditch " * 200, 1, "1,000 characters"),
        ("\n".join(map(str, range(51))), 1, "50 phrasings"),
        ("ditch", 0, "at least one section"),
        ("ditch", 6, "5 sections at most"),
    ],
)
def test_an_answer_that_cannot_work_is_refused(keys, query, count, cause):
    save_best_answer(BestAnswer(), "pipe", keys, None)
    with pytest.raises(Refusal, match=cause):
        save_best_answer(BestAnswer(), query, [*keys, *"abcd"][:count], None)
    assert BestAnswer.objects.count() == 1
