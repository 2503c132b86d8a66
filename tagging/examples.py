"""What there is to learn from: people's decisions and imported labels. Automatic tags are never read here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from zlib import crc32

from django.db.models import QuerySet
from django.db.models.functions import Length

from core.models import Collection, Item
from core.queries import among
from manuals.places import paths_of, places_of
from ontology.graph import Graph
from tagging.decisions import covered_by
from tagging.methods.learning.examples import Example, Text
from tagging.models import Completed, Decision, LabelledText
from tagging.resolving import rulings_for

MOST_EXAMPLES = 8000  # with verdicts
MOST_CHARACTERS = 30_000_000  # of sections, and again of imported texts
MOST_OF_ONE_ACT = 60  # sections that got a verdict together, from a chapter tag or one batch
BACKGROUND = 2000  # sections drawn at random, to show what the judged ones differ from
AT_ONCE = 5000

Act = tuple[int, int, str, str]  # the batch, concept and verdict, and the chapter if it is for one


def gather(graph: Graph) -> list[Example]:
    """Always the same ones, for as long as nothing changes."""
    sections = list(_sections(graph))
    room = max(MOST_EXAMPLES // 2, MOST_EXAMPLES - sum(bool(it.verdicts or it.complete) for it in sections))
    examples = [*sections, *_imported(graph, room)]
    return examples if any(it.verdicts for it in examples) else []


def _sections(graph: Graph) -> Iterator[Example]:
    decisions = Decision.objects.filter(batch__undone_by="")
    if not decisions.exists():
        return
    lengths = _one_edition_each()
    complete = set(Completed.objects.filter(batch__undone_by="").values_list("key", flat=True))
    judged = set(Item.objects.filter(key__completions__batch__undone_by="").values_list("pk", flat=True))
    covered = covered_by(decisions)
    judged.update(_sample_of_acts([it for it in lengths if it in covered], lengths, graph))
    background = [it for it, length in lengths.items() if length and it not in judged][:BACKGROUND]
    chosen = _within_limits([it for it in lengths if it in judged][:MOST_EXAMPLES] + background, lengths)

    ruling, paths, places = rulings_for(chosen), paths_of(chosen), places_of(chosen)
    ruled = {item: _learnable(ruling(item, graph), graph) for item in chosen}
    shared = Counter(_act(it) for verdicts in ruled.values() for it in verdicts.values())
    items = Item.objects.filter(pk__in=among(paths)).order_by("key")
    for item, key, title, text, wording in items.values_list("pk", "key", "title", "text", "hash"):
        yield Example(
            f"{key} {wording}",
            Text(title, text, places.get(item, ())),
            {concept: it.verdict == Decision.Verdict.YES for concept, it in ruled[item].items()},
            key in complete,
            group=paths[item][0],
            weights={concept: shared[_act(it)] ** -0.5 for concept, it in ruled[item].items() if key not in complete},
        )


def _one_edition_each() -> dict[int, int]:
    """The length of each key's latest section, shuffled. Not drafts, since a tag's reasons name its examples."""
    items = Item.objects.exclude(collection__status=Collection.Status.DRAFT).filter(section__isnull=False)
    in_force_last = items.order_by("-collection__status", "section__edition__rank", "pk")
    latest = {key: (pk, length) for key, pk, length in in_force_last.values_list("key", "pk", Length("text"))}
    return dict(latest[key] for key in sorted(latest, key=lambda key: crc32(key.encode())))


def _sample_of_acts(items: list[int], lengths: dict[int, int], graph: Graph) -> set[int]:
    acts: dict[Act, list[int]] = defaultdict(list)
    for start in range(0, len(items), AT_ONCE):
        ruling = rulings_for(some := items[start : start + AT_ONCE])
        for item in some:
            for decision in _learnable(ruling(item, graph), graph).values():
                sample = acts[_act(decision)]
                if len(sample) < MOST_OF_ONE_ACT and (lengths[item] or not decision.for_chapter):
                    sample.append(item)
    return {item for sample in acts.values() for item in sample}


def _act(decision: Decision) -> Act:
    return decision.batch_id, decision.concept_id, decision.verdict, decision.key_id * decision.for_chapter


def _learnable(ruled: dict[int, Decision], graph: Graph) -> dict[int, Decision]:
    return {concept: it for concept, it in ruled.items() if graph.nodes[concept].term.automatic}


def _imported(graph: Graph, most: int) -> Iterator[Example]:
    """A text that several files have counts once, as the latest has it."""
    stored = LabelledText.objects.order_by("pk").values_list("hash", "pk", Length("text"))
    lengths = dict(it for _, it in sorted({wording: (pk, length) for wording, pk, length in stored}.items()))
    texts: QuerySet[LabelledText] = LabelledText.objects.filter(pk__in=among(_within_limits(lengths, lengths)[:most]))
    for it in texts.order_by("hash"):
        concepts = (graph.in_use(node.id) for node in map(graph.by_iri.get, it.subjects) if node)
        about = {concept: True for concept in concepts if concept and graph.nodes[concept].term.automatic}
        yield Example(it.hash, Text(it.title, it.text), about, complete=True)


def _within_limits(wanted: Iterable[int], lengths: dict[int, int]) -> list[int]:
    chosen, room = [], MOST_CHARACTERS
    for it in wanted:
        if lengths[it] <= room:
            chosen.append(it)
            room -= lengths[it]
    return chosen
