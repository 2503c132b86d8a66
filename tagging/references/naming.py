"""Which edition a cited name stands for, and which concept a cell does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import Refusal
from core.text.words import words
from manuals.catalogue import Catalogue
from manuals.models import Edition, Manual
from ontology.graph import Graph, Node
from ontology.lookup import uses_of
from tagging.references.parsing import Cited, name_key


@dataclass
class Source:
    """A manual as the spreadsheet names it."""

    id: str
    name: str
    is_dated: bool  # the name says which edition
    options: list[Edition]
    edition: Edition | None = None
    remark: str = ""  # how it was matched or, without an edition, why it was not
    citations: int = 0


def source_id(cited: Cited) -> str:
    return f"{name_key(cited.manual)}-{name_key(cited.edition)}"


class Shelf:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.names = catalogue, list[str]()
        self._named: dict[str, set[Manual]] = defaultdict(set)
        self._initialled: dict[str, set[Manual]] = defaultdict(set)
        for edition in catalogue.editions:
            manual = edition.manual
            names = [manual.title, *manual.short_name_list, f"{manual.publisher} {manual.title}"]
            names += [edition.number] * any(map(str.isalpha, edition.number))
            self.names += names
            for name in names:
                self._named[name_key(name)].add(manual)
            capitals = [it[0] for it in words(manual.title.removeprefix("The ")) if it[0].isupper()]
            if len(capitals) > 1:
                self._initialled["".join(capitals).lower()].add(manual)

    def source_of(self, cited: Cited) -> Source:
        key, editions = name_key(cited.manual), self.catalogue.editions
        source = Source(source_id(cited), cited.source, bool(cited.edition), editions)
        manuals = self._named.get(key) or self._initialled.get(key, set())
        if len(manuals) != 1:
            titles = " or ".join(sorted(f"“{it}”" for it in manuals))
            unknown = f"No manual here is called “{cited.manual}”." if key else "It does not name its manual."
            source.remark = f"“{cited.manual}” could be {titles}." if manuals else unknown
            return source
        (manual,) = manuals
        own = [it for it in editions if it.manual_id == manual.pk]
        if key in self._named:
            source.options = own
        else:
            source.remark = f"“{cited.manual}” was taken for “{manual}”, by its initials."
        if not cited.edition:
            source.edition = next((it for it in own if it.is_in_force), own[0])
        elif len(named := editions_called(cited.edition, own)) == 1:
            source.edition = named[0]
        else:
            source.remark = f"“{manual}” has {'more than one' if named else 'no'} “{cited.edition}” edition here."
        return source


def editions_called(name: str, editions: Sequence[Edition]) -> list[Edition]:
    """By name, or else by year."""
    key = name_key(name).removesuffix("edition")
    named = [it for it in editions if name_key(it.name).removesuffix("edition") == key]
    return named or [it for it in editions if str(it.year) == key]


class UnknownConcept(Refusal):
    pass


def concept_called(name: str, graph: Graph) -> Node:
    """By its IRI, its label or a synonym."""
    if not name:
        raise Refusal("The row names no concept.")
    if node := graph.by_iri.get(name.strip("<>")):
        found = graph.named(node.slug)
    else:
        # In capitals first, as a label that two concepts share is also the slug of one of them.
        found = graph.named(name.upper()) or graph.named(name) or [it for it, _ in uses_of(name, graph)]
    if len(found) > 1:
        iris = " or ".join(f"{it.term.iri} ({it.label}, {it.term.facet})" for it in found)
        raise Refusal(f"Several concepts are called “{name}”. Give the IRI: {iris}.")
    if found:
        return found[0]
    if node or any(it.label.casefold() == name.casefold() for it in graph.deprecated.values()):
        raise Refusal(f"The concept “{node.label if node else name}” is deprecated.")
    if name.lstrip("<").startswith(("http://", "https://", "urn:")):
        raise Refusal("No concept has this IRI.")
    raise UnknownConcept(f"There is no concept called “{name}”.")
