"""Sections that are pinned to the top of a query's results."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from django.contrib.auth.models import User

from core.errors import Refusal
from core.history import record
from core.text.words import stems
from ontology.revisions import revising
from search.models.usage import BestAnswer, PinnedSection
from search.usage.choices import check_choice, score_again

MOST_PINNED = 5  # half a page, so that the search's own results still show
MOST_PHRASINGS = 50


def pinned_keys(query: str, revision: int) -> tuple[str, ...]:
    pins = _pins(revision)
    return pins.get(_gist(query), ()) if pins else ()


@lru_cache(maxsize=1)
def _pins(revision: int) -> dict[tuple[str, ...], tuple[str, ...]]:
    pins: dict[tuple[str, ...], tuple[str, ...]] = {}
    for phrasings, key in PinnedSection.objects.values_list("answer__query", "key"):
        for gist in set(map(_gist, phrasings.splitlines())):
            pins[gist] = (*pins.get(gist, ()), key)
    return pins


def _gist(query: str) -> tuple[str, ...]:
    """Its stems. An excluded word keeps its minus, as "pipe -steel" asks for the opposite of "pipe steel"."""
    return tuple("-" * word.startswith("-") + stem for word in query.split() for stem in stems(word))


def answer_to(*phrasings: str, besides: BestAnswer | None = None) -> BestAnswer | None:
    gists = set(map(_gist, phrasings))
    others = (answer for answer in BestAnswer.objects.all() if answer != besides)
    return next((answer for answer in others if gists.intersection(map(_gist, answer.phrasings))), None)


def save_best_answer(answer: BestAnswer, query: str, keys: Sequence[str], user: User | None) -> None:
    """`query` has one phrasing on each line."""
    phrasings = list(dict.fromkeys(" ".join(line.split()) for line in query.splitlines() if line.strip()))
    if len(phrasings) > MOST_PHRASINGS:
        raise Refusal(f"A best answer can have {MOST_PHRASINGS} phrasings at most.")
    for phrasing in phrasings or [""]:
        check_choice(phrasing, keys, MOST_PINNED)
    with revising():
        if other := answer_to(*phrasings, besides=answer):
            raise Refusal(f"The best answer for “{other}” has one of these phrasings already. Change that one.")
        before = _snapshot(answer) if answer.pk else None
        answer.query = "\n".join(phrasings)
        answer.save()
        answer.sections.all().delete()
        PinnedSection.objects.bulk_create(PinnedSection(answer=answer, key_id=key) for key in dict.fromkeys(keys))
        record(user, answer, f"Pinned a best answer for “{answer}”", before, _snapshot(answer))
        score_again()


def delete_best_answer(answer: BestAnswer, user: User | None) -> None:
    with revising():
        record(user, answer, f"Deleted the best answer for “{answer}”", _snapshot(answer))
        answer.delete()
        score_again()


def _snapshot(answer: BestAnswer) -> dict[str, list[str]]:
    return {"phrasings": answer.phrasings, "sections": answer.section_keys}


def pins_on(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for pin in PinnedSection.objects.filter(key__in=keys).select_related("answer"):
        yield pin.key_id, f"the best answer for “{pin.answer}”"
