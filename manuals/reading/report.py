"""The import report: what became of a file's words."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from manuals.reading.blocks import Document, Removal
from manuals.reading.outline import outline

EXCLUDED = "excluded by a librarian"


@dataclass
class LeftOut:
    reason: str
    words: int
    texts: list[tuple[str, list[int]]]  # each once, with the pages that had it


@dataclass
class Report:
    pages: int
    sections: int
    words: int  # in the sections
    kinds: Counter[str]  # of block
    warnings: list[str]
    left_out: list[LeftOut]


def report_on(document: Document) -> Report:
    removed, kinds, words = list(document.removed), Counter[str](), 0
    parts = outline(document.blocks, "", with_excluded=True)
    for part in parts:
        text = f"{part.number} {part.title}\n{part.text}".strip()
        if part.excluded:
            removed.append(Removal(EXCLUDED, text, part.page))
        else:
            words += len(text.split())
            kinds.update(block.kind for block in part.body)
    pages: dict[str, dict[str, list[int]]] = defaultdict(dict)
    counts = Counter[str]()
    for removal in removed:
        pages[removal.reason].setdefault(removal.text, []).extend(filter(None, [removal.page]))
        counts[removal.reason] += len(removal.text.split())
    left_out = [LeftOut(reason, count, list(pages[reason].items())) for reason, count in counts.most_common()]
    sections = sum(not part.excluded for part in parts)
    return Report(len(document.page_labels), sections, words, kinds, document.warnings, left_out)
