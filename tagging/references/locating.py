"""Finding what a citation means in one edition."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from core.errors import Refusal
from core.text.words import stems
from manuals.citations import heading_anchors, normal, with_wholes
from manuals.models import Anchor, Edition
from tagging.bulk.outline import Heading, outline_of
from tagging.bulk.rehearsing import Pick
from tagging.references.damage import as_date, as_decimal, digits_of
from tagging.references.parsing import Cited

CAPTIONS = ("table", "figure", "exhibit")
MOST_NAMED = 4  # of the sections that an ambiguous number could be
_SMALL_WORDS = frozenset(stems("and or of the a an to for in"))


@dataclass(frozen=True)
class Located:
    picks: list[Pick]
    label: str
    note: str = ""  # how it was taken, where that is not just as it was written


class Locator:
    """Its methods raise a Refusal that says why something cannot be found."""

    def __init__(self, edition: Edition) -> None:
        self.edition, self.outline = edition, outline_of(edition)
        self._numbered: dict[str, list[tuple[str, Heading]]] = defaultdict(list)
        for it in self.outline:
            word, _, bare = normal(it.number).rstrip(".:").rpartition(" ")
            depth = 1 + sum(1 for _ in it.ancestors())
            for kind, number in heading_anchors(it.number.rstrip(".:"), depth) or ({(word, bare)} if bare else ()):
                self._numbered[number].append((kind, it))
        self._has_hyphens = any("-" in number for number in self._numbered)

    def locate(self, cited: Cited) -> Located:
        if cited.kind == "page":
            raise Refusal("Pages move between editions and files. Cite the section.")
        if not cited.number and not cited.title:
            note = f"The remark “{cited.remark}” was passed over." * (not cited.remark.isupper() and bool(cited.remark))
            return Located([it.pick for it in self.outline if not it.parent], "The whole manual", note)
        if not cited.number:
            heading = _only([it for it in self.outline if _words(it.title) == _words(cited.title)], "that title")
            return Located([heading.pick], str(heading))
        if cited.kind in CAPTIONS:
            return self._caption(cited)
        if cited.last:
            return self._range(cited, cited.number, cited.last)
        if ends := self._as_range(cited):
            return self._range(cited, *ends)
        heading, note = self._one(cited, cited.number)
        if cited.title and not _agree(cited.title, heading):
            raise Refusal(f"In this edition that is “{heading}”, and not “{cited.title}”. Check the edition.")
        if cited.remark and not _agree(cited.remark, heading):
            note = f"{note} The remark “{cited.remark}” was passed over.".strip()
        return Located([heading.pick], str(heading), note)

    def repair(self, cell: str) -> Located | None:
        """For a cell that is only a date or a decimal. None if there is no sign that it was changed."""
        if typed := as_date(cell):
            what, numbers = "date", [it for it in self._numbered if digits_of(it) in typed]
        else:
            what, numbers = "decimal", [it for it in as_decimal(cell) if it in self._numbered]
        found = list(dict.fromkeys(it for number in numbers for _, it in self._numbered[number]))
        if what == "decimal" and (not found or (len(found) == 1 and cell in numbers)):
            return None
        advice = "Format the column as text, and write § before the number."
        if what == "decimal" and "," in cell and all(it in self._numbered for it in cell.split(",")):
            raise Refusal(f"It could be a list, or {_listed(found)} with a decimal comma. {advice}")
        if len(found) != 1:
            could = f"It could be {_listed(found)}" if found else "No section fits it"
            raise Refusal(f"A spreadsheet may have turned the number into this {what}. {could}. {advice}")
        return Located([found[0].pick], str(found[0]), f"A spreadsheet seems to have turned the number into a {what}.")

    def _having(self, kind: str, number: str) -> list[Heading]:
        """People say "chapter 6.2" and "section 6", so those kinds stand in for each other."""
        anchors = self._numbered.get(number, [])
        exact = [it for its_kind, it in anchors if its_kind == kind]
        stand_ins = {"": None, "section": ("chapter", "appendix"), "chapter": ("section",) * (not number.isalnum())}
        others = stand_ins.get(kind, ())
        return list(dict.fromkeys(exact * bool(kind) or [it for its, it in anchors if others is None or its in others]))

    def _candidates(self, cited: Cited, number: str) -> list[Heading]:
        if cited.within:
            chapter = _only(self._having(*cited.within), " ".join(cited.within))
            spellings = number, f"{cited.within[1]}.{number}", f"{cited.within[1]}-{number}"
            found = [it for spelling in spellings for it in self._having("section", spelling) if chapter.holds(it)]
        else:
            found = self._having(cited.kind, number)
        if not found and (part := re.fullmatch(r"(.+)(\(\w+\))", number)):  # a subsection numbered "(2)" alone
            wholes = self._candidates(cited, part[1])
            parts = [it for spelling in (part[2], part[2][1:-1]) for it in self._having("", spelling)]
            found = [it for it in parts if it.parent in wholes]
        return found

    def _one(self, cited: Cited, number: str) -> tuple[Heading, str]:
        for whole in with_wholes(number):
            if found := self._candidates(cited, whole):
                heading = _only(found, "that number")
                if whole == number:
                    return heading, ""
                if any(normal(it.number).endswith(")") for it in self.outline[heading.at + 1 : heading.end]):
                    break  # its parts are sections, and this is not among them
                return heading, f"{number} is not a section by itself, so the one that it is part of was taken."
        alike = [it for it in self._numbered if digits_of(it) and digits_of(it) == digits_of(number)]
        where = " ".join(cited.within).capitalize() if cited.within else "This edition"
        hint = f" Is {alike[0]} meant?" if alike and not cited.within else ""
        raise Refusal(f"{where} has no {cited.kind or 'section'} {number}.{hint}")

    def _as_range(self, cited: Cited) -> tuple[str, str] | None:
        """Where sections are numbered 4-6, that is no range, unless it follows "Chapters"."""
        number, splits = cited.number, []
        for dash in re.finditer("-", number):
            first, last = number[: dash.start()], number[dash.end() :]
            last = re.sub(r"\(\w+\)$", "", first) + last if last.startswith("(") else last
            ends = [self._candidates(cited, it) for it in (first, last)]
            if all(ends) and _shape(first) == _shape(last) and ends[0][0].at < ends[1][-1].at:
                splits.append((first, last))
        if len(splits) != 1:
            return None
        (first, last), of_chapters = splits[0], cited.kind in ("chapter", "appendix")
        if (of_chapters and cited.plural) or not first.isalnum():
            return None if not of_chapters and self._candidates(cited, number) else splits[0]
        if single := self._candidates(cited, number):
            if not of_chapters:
                return None
        elif not cited.plural:
            single = self._candidates(replace(cited, kind="section"), f"{first}.{last}")
        if single:
            raise Refusal(f"It could be {_listed(single)} or a range. Write “{first} to {last}”, or § and the number.")
        return None if self._has_hyphens and not of_chapters and not cited.within else splits[0]

    def _range(self, cited: Cited, start: str, end: str) -> Located:
        (first, note), (last, other) = self._one(cited, start), self._one(cited, end)
        if last.at < first.at:
            raise Refusal(f"The range runs backwards: “{last}” comes before “{first}”.")
        picks, at = [], first.at
        while at < last.end:
            heading = self.outline[at]
            is_whole = heading.end <= last.end and not heading.holds(last)
            picks.append(heading.pick if is_whole else Pick(heading.item, heading.key))
            at = heading.end if is_whole else at + 1
        return Located(picks, f"{first} to {last}", note or other)

    def _caption(self, cited: Cited) -> Located:
        if cited.last:
            raise Refusal(f"Cite each {cited.kind} by itself, or the sections that they are in.")
        found = (self._captions.get((cited.kind, it)) for it in with_wholes(cited.number))
        heading = _only(next(filter(None, found), []), f"{cited.kind} {cited.number}")
        return Located([Pick(heading.item, heading.key)], f"{heading}, which has the {cited.kind}")

    @cached_property
    def _captions(self) -> dict[tuple[str, str], list[Heading]]:
        by_item = {it.item: it for it in self.outline}
        captions: dict[tuple[str, str], list[Heading]] = defaultdict(list)
        anchors = Anchor.objects.filter(item__collection=self.edition.collection_id, kind__in=CAPTIONS)
        for kind, number, item in anchors.order_by("item").values_list("kind", "number", "item"):
            captions[kind, number] += [by_item[item]] if item in by_item else []
        return captions


def _only(found: list[Heading], what: str) -> Heading:
    if not found:
        raise Refusal(f"This edition has no section with {what}." if "that" in what else f"This edition has no {what}.")
    if len(found) > 1:
        raise Refusal(f"It is ambiguous, as {len(found)} sections have {what}: {_listed(found)}.")
    return found[0]


def _listed(found: list[Heading]) -> str:
    names = [f"“{it}”" + (f" in “{it.parent}”" if it.parent else "") for it in found[:MOST_NAMED]]
    return " or ".join(names + ["another"] * (len(found) > MOST_NAMED))


def _shape(number: str) -> str:
    return re.sub(r"\w+", "0", number)


def _words(title: str) -> list[str]:
    return [it for it in stems(title) if it not in _SMALL_WORDS]


def _agree(cited: str, heading: Heading) -> bool:
    """A title may be cited in part."""
    ours, theirs = set(_words(cited)), set(_words(heading.title))
    return ours <= theirs or (bool(theirs) and theirs <= ours)
