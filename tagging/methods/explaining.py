"""Why a text gets the tags that it does, and why not others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from core.text.words import stem, stems, words
from ontology.graph import Node
from tagging.methods.evidence import Finding
from tagging.methods.phrases import Match, Objection
from tagging.methods.scanning import NEAR, Scan
from tagging.methods.tagger import Tagger, scan_of


@dataclass(frozen=True, slots=True)
class Remark:
    concept: Node
    text: str


@dataclass(frozen=True)
class Explanation:
    findings: list[Finding]
    tags: list[Remark]
    misses: list[Remark]
    spans: list[tuple[int, int]]  # that gave a tag, in the title and text with a line break between them


def explain(
    tagger: Tagger,
    title: str,
    text: str,
    places: Sequence[str],
    place_name: Callable[[str], str],
    expected: Node | None = None,
) -> Explanation:
    """If the `expected` concept is not found, it says what came closest."""
    scan = scan_of(title, text)
    matches, tallies = tagger.matcher.examine(scan, places), tagger.rules.tally(scan, len(title))
    good = [match for match in matches if not match.objection]
    written: dict[int, dict[str, None]] = {}
    for match in good:
        written.setdefault(match.concept, {})[f"“{scan.text[match.start : match.end]}”"] = None
    tags = [Remark(tagger.nodes[concept], ", ".join(texts)) for concept, texts in written.items()]
    tags += [Remark(tagger.nodes[it.concept], it.in_words) for it in tallies if it.is_met]

    taken = {(match.concept, word) for match in good for word in range(*match.words)}
    reasons = (
        (
            it.concept,
            f"“{it.label.text}” did not match{_as_written(it, scan)}: {_reason(it, scan, good, tagger, place_name)}.",
        )
        for it in matches
        if it.objection and (it.concept, it.words[0]) not in taken
    )
    misses = [Remark(tagger.nodes[concept], reason) for concept, reason in dict.fromkeys(reasons)]
    misses += [Remark(tagger.nodes[it.concept], it.in_words) for it in tallies if not it.is_met]
    if expected and all(it.concept.id != expected.id for it in (*tags, *misses)):
        misses += [
            Remark(expected, it) for it in list(_near_misses(expected, scan)) or ["None of its labels is in the text."]
        ]
    for remarks in (tags, misses):
        remarks.sort(key=lambda it: not expected or it.concept.id != expected.id)
    spans = [(it.start, it.end) for it in good]
    spans += [it.span for tally in tallies if tally.is_met for it in tally.scored if it.points > 0]
    return Explanation(tagger.find_in(scan, len(title), places), tags, misses, sorted(spans))


def _as_written(match: Match, scan: Scan) -> str:
    written = " ".join(scan.text[match.start : match.end].split())
    return f" “{written}”" * (written != match.label.text)


def _reason(match: Match, scan: Scan, good: list[Match], tagger: Tagger, place_name: Callable[[str], str]) -> str:
    settings = match.label.settings
    match match.objection:
        case Objection.CAPITALS:
            return "the label is case-sensitive"
        case Objection.SHOUTED:
            return "the whole line is in capitals, so this may be an ordinary word"
        case Objection.APART:
            return "its words are parted by other punctuation than the label has, or by a line break"
        case Objection.FOR_SEARCH:
            return "the label is for search only"
        case Objection.NOT_AUTOMATIC:
            return "the concept is never applied automatically"
        case Objection.PLACE:
            named = [("only in", settings.only_in), ("not in", settings.not_in)]
            return "it means this " + ", and ".join(
                f"{how} {', '.join(map(place_name, it))}" for how, it in named if it
            )
        case Objection.NOT_NEAR:
            return f"it needs {' or '.join(f'“{it}”' for it in settings.near)} within {NEAR} words"
        case Objection.NEAR:
            return f"“{scan.near(settings.not_near, *match.words)}” is within {NEAR} words"
    winner = max((it for it in good if it.start < match.end and match.start < it.end), key=lambda it: it.end - it.start)
    if match.objection == Objection.LONGER:
        return f"the longer label “{winner.label.text}” has these words"
    return f"here it means {tagger.nodes[winner.concept].label}"


def _near_misses(concept: Node, scan: Scan) -> Iterator[str]:
    written = scan.pieces[1::2]
    in_text = tuple(map(stem, written))
    for label in concept.term.labels:
        wanted = stems(label)
        starts = (at for at in range(len(in_text)) if wanted and in_text[at : at + len(wanted)] == wanted)
        if (at := next(starts, None)) is not None:
            found = " ".join(written[at : at + len(wanted)])
            yield f"“{label}” did not match “{found}”: plurals match, but no other endings. Add that as a label."
        elif len(words(label)) > 1 and set(wanted) <= set(in_text):
            yield f"“{label}” did not match: its words are all there, but not in a row."
