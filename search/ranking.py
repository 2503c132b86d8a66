"""How strictly to take a query, and what else to rank by: the words of its best results, and its meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from core.models import Item
from core.text.words import stemmed, stems
from search.backends.base import Response
from search.meaning.neighbours import neighbours
from search.meaning.vectors import closeness_to
from search.query.interpreting import Interpretation
from search.query.parser import STOP_WORDS
from search.query.tree import AllOf, AnyOf, Fixed, Node, OneOf, Phrase, Weighted

SEVERAL = 3  # words, from which a query says enough to be loosened and to have a meaning
QUESTION = 5  # words, from which no section is expected to have them all
LEAST_WORDS = 2  # that a result has then

FEEDBACK_SECTIONS = 8
FEEDBACK_WORDS = 20
FEEDBACK_WEIGHT = 1.5  # of the added words together, against the typed ones
FEEDBACK_LENGTH = 5000  # characters of each section
CANDIDATES = 100  # by words and by meaning
MEANING_WEIGHT = 1.5  # of the closest section, against the best score by words
LIKENESS_SECTIONS = 5
LIKENESS_WEIGHT = 1.0  # of the section closest to the best ones, against the best score so far

Probe = Callable[[Node, int], Response]  # searches what the visitor may see, with no filter, so that counts stay exact


@dataclass(frozen=True)
class Plan:
    tree: Node
    loosened: bool = False  # a result may lack some of the words


def plan(
    reading: Interpretation, probe: Probe, collections: Sequence[int], *, exact: bool, stuck: bool = False
) -> Plan:
    """`stuck` says that the first plan found nothing. A short query is worth its meaning only then."""
    count = sum(not it.names_manual for it in reading.wanted)
    strict = reading.tree()
    if exact or (count < SEVERAL and not stuck):
        return Plan(strict)
    tree, found = strict, probe(strict, CANDIDATES) if count < QUESTION else None
    if count >= SEVERAL and not (found and found.count):
        tree = reading.tree(least=LEAST_WORDS)
        found = probe(tree, CANDIDATES)
    scores = dict(found.hits) if found else {}
    if count < SEVERAL and scores:  # it was the filters that left nothing
        return Plan(strict)
    near = _by_meaning(reading, collections, max(scores.values(), default=1.0))
    if count >= QUESTION and scores:  # two words of a shorter query are too weak a match to learn from
        together = {item: scores.get(item, 0) + near.get(item, 0) for item in (*scores, *near)}
        best = sorted(together.items(), key=lambda pair: -pair[1])[:FEEDBACK_SECTIONS]
        tree = AllOf((tree,), bonuses=_feedback(best, count))
        if near:
            alike = _like_the_best(best, together)
            near = {item: score + alike.pop(item, 0) for item, score in near.items()}
            tree = AllOf((tree,), bonuses=_scored(alike))
    if near:
        by_meaning = AnyOf(_scored(near))
        manuals = tuple(it.node for it in reading.wanted if it.names_manual)
        tree = AnyOf((tree, AllOf((by_meaning, *manuals), tuple(reading.excluded))))
    return Plan(tree, loosened=tree is not strict)


def _by_meaning(reading: Interpretation, collections: Sequence[int], best_score: float) -> dict[int, float]:
    """Scores on the scale of the words'. None where phrases or identifiers were typed, as those must be there."""
    if set(stems(reading.prose)) <= STOP_WORDS or any(it.exact and not it.names_manual for it in reading.wanted):
        return {}
    found = neighbours(reading.prose, collections, CANDIDATES)
    if not found:
        return {}
    closest, last = found[0][1], min(found[-1][1], found[0][1] - 0.2)
    return {item: MEANING_WEIGHT * best_score * (similarity - last) / (closest - last) for item, similarity in found}


def _like_the_best(best: list[tuple[int, float]], candidates: Iterable[int]) -> dict[int, float]:
    """Feedback by meaning: more for the candidates that are close to the best ones."""
    closeness = closeness_to({item: score**2 for item, score in best[:LIKENESS_SECTIONS]}, candidates)
    last, first = min(closeness.values(), default=0), max(closeness.values(), default=0)
    scale = LIKENESS_WEIGHT * best[0][1] / max(first - last, 0.2)
    return {item: scale * (similarity - last) for item, similarity in closeness.items()}


def _scored(scores: dict[int, float]) -> tuple[Node, ...]:
    return tuple(Fixed(OneOf("item", (item,)), score) for item, score in scores.items())


def _feedback(best: list[tuple[int, float]], typed_words: int) -> tuple[Node, ...]:
    """The commonest words of the best results, which finds sections that say the same in other words."""
    texts = dict(Item.objects.filter(pk__in=[item for item, _ in best]).values_list("pk", "text"))
    weights: dict[str, float] = {}
    for item, score in best:
        words = [it for it in stemmed(texts.get(item, "")[:FEEDBACK_LENGTH]).split() if it.isalpha() and len(it) > 2]
        words = [word for word in words if word not in STOP_WORDS]
        for word, times in Counter(words).items():
            weights[word] = weights.get(word, 0) + score**2 * times / len(words)
    chosen = sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))[:FEEDBACK_WORDS]
    scale = FEEDBACK_WEIGHT * typed_words / (sum(weight for _, weight in chosen) or 1)
    return tuple(Weighted(Phrase((word,)), round(weight * scale, 4)) for word, weight in chosen)
