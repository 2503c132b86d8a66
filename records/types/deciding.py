"""People's choices of content types: one at a time, from folders' names, or from a table."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from core.errors import Refusal
from core.queries import among
from core.text.tables import read_table
from core.text.words import key_of
from ontology.exchange.vocabulary import counted, summary
from ontology.graph import Graph, Node
from ontology.revisions import current_graph
from records.models import Record
from tagging.decisions import Choice, Verdict, decide
from tagging.models import Batch, Decision
from tagging.resolving import ruling, standing_decisions


def chosen_types(graph: Graph, facet: int) -> dict[int, int]:
    """By item."""
    concepts = [
        it.id for it in graph.by_iri.values() if (use := graph.in_use(it.id)) and graph.nodes[use].facet == facet
    ]
    decisions = Decision.in_effect().filter(concept__in=among(concepts), key__items__record__isnull=False)
    last = {
        (item, concept): verdict for item, concept, verdict in decisions.values_list("key__items", "concept", "verdict")
    }
    return {
        item: graph.in_use(concept) or 0 for (item, concept), verdict in last.items() if verdict == Decision.Verdict.YES
    }


@transaction.atomic
def choose_types(chosen: Mapping[str, Node], user: User | None, name: str = "", summary: str = "") -> Batch:
    """By the records' keys. Each takes the place of any other type of its facet that a person had chosen."""
    graph, standing, choices = current_graph(), standing_decisions(chosen), []
    for key, node in chosen.items():
        earlier = [it for it, decision in ruling([key], standing, graph).items() if decision.verdict == Verdict.YES]
        choices += [Choice(key, it, Verdict.WITHDRAWN) for it in earlier if graph.nodes[it].facet == node.facet]
        choices.append(Choice(key, node.id, Verdict.YES))
    return decide(choices, user, name, summary)


def choose_type(record: Record, node: Node, user: User | None) -> Batch:
    return choose_types(
        {record.item.key_id: node}, user, summary=f"Decided that “{record}” is of the type “{node.label}”"
    )


def label_by_folders(records: QuerySet[Record], facet: int, user: User | None) -> str:
    """The innermost folder that is named after a type decides, unless a person has."""
    graph, chosen = current_graph(), {}
    types = _by_name(graph, facet)
    for key, name in records.values_list("item__key", "name"):
        if named := [types[it] for it in map(key_of, PurePosixPath(name).parts[:-1]) if it in types]:
            chosen[key] = named[-1]
    standing = standing_decisions(chosen)
    for key in standing:
        if any(graph.nodes[it].facet == facet for it in ruling([key], standing, graph)):
            del chosen[key]
    if not chosen:
        raise Refusal("No record that nobody has decided on is in a folder that is named after a content type.")
    choose_types(chosen, user, "Content types from folders' names")
    return f"Gave {counted(len(chosen), 'record')} the type that its folder names"


def label_from_table(
    data: bytes, name: str, records: QuerySet[Record], facet: int, user: User | None
) -> tuple[str, list[str]]:
    """It has the columns `file` and `type`. Gives a summary and warnings."""
    types, keys = _by_name(current_graph(), facet), dict[str, set[str]]()
    for key, path in records.values_list("item__key", "name"):
        for written in (path, PurePosixPath(path).name):
            keys.setdefault(written.casefold(), set()).add(key)
    chosen, problems = {}, defaultdict(list)
    for row in read_table(data, name, ["file", "type"]):
        fitting = keys.get(row.cells["file"].replace("\\", "/").casefold(), set())
        if len(fitting) > 1:
            problems["Several records have the file, so give its folders too"].append(row.place)
        elif not fitting:
            problems["No record has the file"].append(row.place)
        elif node := types.get(key_of(row.cells["type"])):
            chosen[min(fitting)] = node
        else:
            problems["There is no such type"].append(row.place)
    warnings = [warning for problem, places in problems.items() for warning in summary(problem, places)]
    if not chosen:
        raise Refusal(" ".join([f"{name} gives no record a type.", *warnings]))
    choose_types(chosen, user, f"Content types from {name}"[:200])
    return f"Gave {counted(len(chosen), 'record')} a type", warnings


def _by_name(graph: Graph, facet: int) -> dict[str, Node]:
    return {key_of(label): it for it in graph.content_types.values() if it.facet == facet for label in it.term.labels}
