"""How often a section keeps its key through seeded renumberings, moves and edits of real manuals."""

import random
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.sites import DATA, print_table
from core.text.wording import wording_hash
from manuals.comparing.matching import Likeness, match
from manuals.reading.formats import read
from manuals.reading.outline import Part, outline

LEAST_SECTIONS = 20
SEEDS = range(100, 105)
# The share of sections that each kind of change befalls.
REVISIONS = {"Light (5% of each)": 0.05, "Heavy (15% of each)": 0.15}
STOCK_TITLES = ("Overview", "General", "Introduction", "References")


@dataclass(eq=False)
class Node:
    title: str
    text: str
    was: int | None  # its index in the old edition
    numbered: bool = True
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator[tuple["Node", "Node"]]:
        for child in list(self.children):
            yield self, child
            yield from child.walk()


def run(options: Namespace) -> None:
    paths = sorted(path for kind in ("pdf", "docx") for path in (DATA / "manuals" / kind).glob("*"))
    manuals = [outline(read(path, lambda done: None).blocks, "") for path in paths if path.stat().st_size]
    manuals = [parts for parts in manuals if len(parts) >= LEAST_SECTIONS]
    if not manuals:
        print("Editions are skipped: set MILEPOST_TEST_DATA.")
        return
    rows = []
    for name, share in REVISIONS.items():
        right = flagged = total = 0
        seconds = 0.0
        for index, parts in enumerate(manuals):
            foreign = [
                part
                for other in (manuals[index - len(manuals) // 2], manuals[index - len(manuals) // 3])
                for part in other
            ]
            for seed in SEEDS:
                old, new, truth = revised(parts, foreign, share, random.Random(seed))
                started = time.perf_counter()
                found = match(new, old)
                seconds += time.perf_counter() - started
                wrong = {at for at, was in enumerate(truth) if found.pairs.get(at) != was}
                right, total = right + len(new) - len(wrong), total + len(new)
                flagged += len(found.doubtful)
        rows.append([name, f"{total:,}", f"{right / total:.2%}", f"{flagged / total:.1%}", f"{total / seconds:,.0f}"])
    header = ["Revision", "Sections", "Right", "Shown as doubtful", "Sections a second"]
    print_table(f"Lasting keys, on {len(manuals)} manuals", header, rows)


def revised(
    parts: list[Part], foreign: list[Part], share: float, chance: random.Random
) -> tuple[list[Likeness], list[Likeness], list[int | None]]:
    """The old edition, the new one, and for each new section the old one that it really is."""
    root, nodes = Node("", "", None), list[Node]()
    for index, part in enumerate(parts):
        title = chance.choice(STOCK_TITLES) if chance.random() < share else part.title
        nodes.append(Node(title, part.text, index, bool(part.number)))
        (root if part.parent is None else nodes[part.parent]).children.append(nodes[-1])
    old = _flat(root)[0]
    for parent, node in list(root.walk()):
        if chance.random() < share:
            node.title = chance.choice([f"{node.title} Requirements", chance.choice(foreign).title])
        if chance.random() < 3 * share:
            node.text = _edited(node.text, chance.choice(foreign).text, chance)
        if chance.random() < share:
            added = chance.choice(foreign)
            parent.children.insert(chance.randint(0, len(parent.children)), Node(added.title, added.text, None))
        if chance.random() < share and not node.children:
            parent.children.remove(node)
        elif chance.random() < share:
            parent.children.remove(node)
            target = chance.choice([root, *(other for _, other in root.walk() if other.children)])
            target.children.insert(chance.randint(0, len(target.children)), node)
    return old, *_flat(root)


def _edited(text: str, other: str, chance: random.Random) -> str:
    """Up to half of its words are replaced, in a few stretches."""
    words, others = text.split(), other.split()
    for _ in range(3):
        length = chance.randint(0, len(words) // 6)
        start, source = chance.randint(0, len(words)), chance.randint(0, len(others))
        words[start : start + length] = others[source : source + length]
    return " ".join(words)


def _flat(root: Node) -> tuple[list[Likeness], list[int | None]]:
    """Numbered afresh, so that every insertion and move renumbers what follows."""
    indexes: dict[Node, int] = {}
    numbers = {root: ""}
    sections = []
    for parent, node in root.walk():
        indexes[node], numbers[node] = len(indexes), f"{numbers[parent]}.{parent.children.index(node) + 1}"
        number = numbers[node][1:] * node.numbered
        sections.append(Likeness(number, node.title, node.text, wording_hash(node.text), indexes.get(parent)))
    return sections, [node.was for node in indexes]
