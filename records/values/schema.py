"""The stored fields as the engine takes them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ontology.graph import Graph
from ontology.revisions import current_graph
from ontology.terms import Use
from records.extraction.fields import Constraint, ExtractionOntology, Field, Group, Member
from records.extraction.files import field_from_dict
from records.extraction.lookup import Lookup
from records.models import Register, StoredField, StoredGroup
from records.models_in_use import loaded_model

if TYPE_CHECKING:
    from records.extraction.learning.model import Model

DEFAULT_COLUMNS = 6  # of a register, that a match brings along unless the field names others


@dataclass
class Schema:
    graph: Graph
    stored: dict[int, StoredField]
    fields: dict[int, Field]
    groups: dict[int, Group]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {it.name: pk for pk, it in self.fields.items()}

    @cached_property
    def ontology(self) -> ExtractionOntology:
        return ExtractionOntology(tuple(self.fields.values()), tuple(self.groups.values()))

    def for_item(self, types: list[int] | None) -> ExtractionOntology:
        """For a record of these content types, or else for a section."""
        if types is None:
            return self.ontology.for_sections()
        return self.ontology.for_types(self.graph.nodes[it].label for own in types for it in self.graph.lineage(own))

    def lookups(self) -> dict[str, Lookup]:
        found = {it.name: lookup_for(it, self.stored[pk].register, self.graph) for pk, it in self.fields.items()}
        return {name: it for name, it in found.items() if it}

    def columns_of(self, pk: int) -> list[str]:
        """Those that a match brings along."""
        field, register = self.fields[pk], self.stored[pk].register
        others = [it for it in register.columns if it != field.column] if register else []
        return [it for it in others if it in field.columns] if field.columns else others[:DEFAULT_COLUMNS]


def current_schema() -> Schema:
    graph, stored = (
        current_graph(),
        StoredField.objects.filter(deleted=False).select_related("register").order_by("pk").in_bulk(),
    )
    fields = {pk: _field(it, graph) for pk, it in stored.items()}
    groups = {it.pk: _group(it, fields) for it in StoredGroup.objects.order_by("pk")} if fields else {}
    return Schema(graph, stored, fields, groups)


def _field(stored: StoredField, graph: Graph) -> Field:
    """A content type that was deleted keeps its IRI as its name, so that the field does not turn to all records."""
    nodes = ((iri, graph.by_iri.get(iri)) for iri in stored.content_types)
    types = [graph.nodes[use].label if node and (use := graph.in_use(node.id)) else iri for iri, node in nodes]
    return replace(
        field_from_dict({**stored.details, "name": stored.name}),
        content_types=tuple(types),
        register=stored.register.name if stored.register else "",
        facet=graph.facets.get(stored.facet_id, "a facet that was deleted") if stored.facet_id else "",
    )


def _group(stored: StoredGroup, fields: dict[int, Field]) -> Group:
    members = tuple(Member(fields[pk].name, *counts) for pk, *counts in stored.members)
    constraints = (
        Constraint(fields[left].name, relation, fields[right].name) for left, relation, right in stored.constraints
    )
    return Group(stored.name, members, tuple(constraints), stored.most)


def lookup_for(field: Field, register: Register | None, graph: Graph) -> Lookup | None:
    if register:
        return _of_column(register, register.imported, field.column)
    return _of_facet(graph, field.facet) if field.facet else None


@lru_cache(maxsize=16)
def _of_column(register: Register, imported: object, column: str) -> Lookup:
    return Lookup((f"r{pk}", cells[column]) for pk, cells in register.cells_by_row() if column in cells)


@lru_cache(maxsize=16)
def _of_facet(graph: Graph, facet: str) -> Lookup:
    return Lookup(
        (f"c{node.id}", label)
        for node in graph.nodes.values()
        if graph.facets[node.facet] == facet
        for label in node.term.labels
        if node.term.settings_of(label).use != Use.SEARCH
    )


def value_model() -> "Model | None":
    return loaded_model(None, _read_model)


def _read_model(data: bytes) -> "Model":
    from records.extraction.learning.model import Model

    return Model.from_bytes(data)
