"""Cross-references between sections: noting them in the pipeline, and resolving them for a page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from html import unescape
from typing import NamedTuple

from django.db.models import Q

from core.pending import lock_items
from core.text.words import fold, words
from manuals.citations import Citation, caption_anchor, citations_in, fragment, heading_anchors, normal, with_wholes
from manuals.models import Anchor, Edition, Reference, Section
from manuals.structure import BATCH

# Or a plain paragraph that starts as only a caption does: "Table 6.7(SI). Runoff".
_PLAIN_CAPTION = r"p(?=>(?:<strong>)?(?:Table|Figure|Exhibit) [\w.()-]{1,20}[.:] [A-Z])"
CAPTION = re.compile(
    rf'<(?:p class="caption"|figcaption|caption|{_PLAIN_CAPTION})>(.*?)</(?:p|figcaption|caption)>', re.DOTALL
)
MOST_REFERRERS = 50
MOST_REFERENCES = 1000  # looked at to find those, so that a chapter that everything cites opens quickly too


def caption_label(html: str) -> tuple[str, str] | None:
    return caption_anchor(_words_of(html))


def _words_of(html: str) -> str:
    return unescape(re.sub(r"<[^>]+>", "", html)).strip()


def captions_in(html: str) -> list[str]:
    return list(map(_words_of, CAPTION.findall(html)))


def anchors_of(number: str, depth: int, captions: Iterable[str]) -> set[tuple[str, str]]:
    """The kinds and numbers by which a section, or something in it, is cited."""
    return heading_anchors(number, depth).union(filter(None, map(caption_anchor, captions)))


def find_links(item_ids: Sequence[int]) -> tuple[list[Anchor], list[Reference]]:
    anchors, references = [], []
    rows = Section.objects.filter(pk__in=item_ids).values_list("pk", "number", "depth", "html", "item__text")
    for item, number, depth, html, text in rows:
        own = anchors_of(number, depth, captions_in(html))
        anchors += [Anchor(item_id=item, kind=kind, number=bare) for kind, bare in own]
        cited = {it for _, _, it in citations_in(text) if (it.kind, it.number) not in own or it.before or it.after}
        cited = {replace(it, number=number) for it in cited for number in with_wholes(it.number)}
        references += [Reference(item_id=item, **asdict(citation)) for citation in cited]
    return anchors, references


def store_links(item_ids: Sequence[int], anchors: list[Anchor], references: list[Reference]) -> None:
    items = lock_items(item_ids)
    Anchor.objects.filter(item__in=items).delete()
    Reference.objects.filter(item__in=items).delete()
    Anchor.objects.bulk_create([anchor for anchor in anchors if anchor.item_id in items], BATCH)
    Reference.objects.bulk_create([reference for reference in references if reference.item_id in items], BATCH)


class Target(NamedTuple):
    id: int
    key: str
    number: str
    title: str
    edition: int
    trail: list[tuple[int, str, str]]

    @property
    def chapter(self) -> tuple[int, str]:
        return (self.trail[0][0], self.trail[0][1]) if self.trail else (self.id, self.number)


_TARGET = (
    "item",
    "item__key",
    "item__section__number",
    "item__title",
    "item__section__edition",
    "item__section__trail",
)


@dataclass(frozen=True)
class Link:
    target: Target
    fragment: str  # of a caption, or empty


class Resolver:
    """For the pages of one edition. `editions` are the latest ones in force that the reader may see."""

    def __init__(self, edition: Edition, editions: Iterable[Edition]) -> None:
        self.edition = edition
        self.editions = {it.pk: it for it in editions if it.manual_id != edition.manual_id} | {edition.pk: edition}
        names = [
            (name, it.pk) for it in self.editions.values() for name in (it.manual.title, *it.manual.short_name_list)
        ]
        self._names = sorted(((_folded(name), pk) for name, pk in names), key=lambda pair: -len(pair[0]))
        self._targets: dict[tuple[int, str, str], list[Target]] = defaultdict(list)

    def load(self, citations: Iterable[Citation]) -> None:
        """One query, for all that `link` will be asked about."""
        cited = {
            (self._edition_of(it, self.edition.pk), number) for it in citations for number in with_wholes(it.number)
        }
        collections = {self.editions[edition].collection_id for edition, _ in cited if edition}
        if not collections:
            return
        anchors = Anchor.objects.filter(number__in={number for _, number in cited}, item__collection__in=collections)
        for kind, number, *target in anchors.order_by("item__section__position").values_list(
            "kind", "number", *_TARGET
        ):
            self._targets[target[4], kind, number].append(Target(*target))

    def link(self, citation: Citation, origin: Target) -> Link | None:
        """None where it is in doubt: a wrong link is worse than none."""
        edition = self._edition_of(citation, origin.edition)
        named = (it for it in with_wholes(citation.number) if (edition or 0, citation.kind, it) in self._targets)
        number = next(named, "")
        targets = self._targets.get((edition or 0, citation.kind, number), [])
        is_caption = citation.kind in ("table", "figure", "exhibit")
        if citation.chapter:
            targets = [it for it in targets if normal(it.chapter[1]).rpartition(" ")[2] == citation.chapter]
        elif len({it.chapter for it in targets}) > 1:  # numbers that start afresh in each chapter
            targets = [it for it in targets if it.chapter[0] == origin.chapter[0]]
        if not targets or (len(targets) > 1 and not is_caption):
            return None
        return Link(targets[0], fragment(citation.kind, number) * is_caption)

    def referrers(self, section: Target) -> list[Target]:
        """The sections that refer to this one, or to a table or figure in it."""
        numbers = list(Anchor.objects.filter(item=section.id).values_list("number", flat=True))
        if not Reference.objects.filter(number__in=numbers).exists():
            return []
        named = Q(item__section__edition__in=self.editions) & ~Q(before="", after="")
        references = Reference.objects.filter(
            Q(item__collection=self.edition.collection_id) | named, number__in=numbers
        )
        columns = ("kind", "number", "chapter", "before", "after")
        rows = references.exclude(item=section.id).order_by("item__section__edition", "item__section__position")
        found = [
            (Citation(*row[:5]), Target(*row[5:])) for row in rows.values_list(*columns, *_TARGET)[:MOST_REFERENCES]
        ]
        self._targets.clear()
        self.load(citation for citation, _ in found)
        links = ((origin, self.link(citation, origin)) for citation, origin in found)
        unique = {origin.id: origin for origin, link in links if link and link.target.id == section.id}
        return list(unique.values())[:MOST_REFERRERS]

    def _edition_of(self, citation: Citation, origin: int) -> int | None:
        """None for a publication that is not here."""
        if not citation.before and not citation.after:
            return origin
        before, after = _folded(re.sub(r" \([^()]*\),? $", "", citation.before)), _folded(citation.after)
        return next((pk for name, pk in self._names if before.endswith(name) or after.startswith(name)), None)


def _folded(text: str) -> str:
    return f" {' '.join(map(fold, words(text)))} "
