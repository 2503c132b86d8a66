"""The tags of all sections in force, as arrays that each process keeps. Only what has changed is read again."""

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Case, Max, QuerySet, When
from numpy.typing import NDArray

from core.models import HistoryEntry, Item
from core.queries import among
from core.visibility import Visitor
from manuals.catalogue import catalogue_for
from manuals.models import Edition
from ontology.graph import Graph
from ontology.revisions import current_graph
from tagging.decisions import covered_by
from tagging.methods.evidence import Method
from tagging.methods.levels import Level
from tagging.models import Batch, Completed, Decision, Sample, Tag
from tagging.quality.estimates import Scope
from tagging.quality.scopes import concepts_in
from tagging.resolving import LEVELS, rulings_for
from tagging.thresholds import thresholds

Rows = NDArray[Any]
Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
Mark = tuple[int, int]  # of a table: the number of its rows, and the last one's id

METHODS = list(Method)
RULED = np.dtype([("item", "i4"), ("concept", "i4"), ("level", "i1")])
FOUND = np.dtype([*RULED.descr, ("method", "i1"), ("score", "f8")])
# History entries on these leave the sections, the ontology and the thresholds as they are.
JUDGING = {Batch._meta.label_lower, Sample._meta.label_lower}


@dataclass(frozen=True, eq=False)
class Stock:
    """All but the tags and decisions."""

    graph: Graph
    editions: list[int]
    sections: Ids  # one for each key, from the latest edition that has it
    with_text: Ids
    thresholds: dict[int, float]
    _concepts: dict[Scope, Ids] = field(default_factory=dict)

    def concepts(self, scope: Scope) -> Ids:
        if scope not in self._concepts:
            self._concepts[scope] = np.array(concepts_in(scope, self.graph), np.int64)
        return self._concepts[scope]

    def within(self, rows: Rows, scope: Scope) -> Rows:
        return rows[np.isin(rows["concept"], self.concepts(scope))]


@dataclass(frozen=True, eq=False)
class Findings:
    stock: Stock
    rows: Rows  # FOUND


@dataclass(frozen=True, eq=False)
class Census:
    """Shared between threads, so never to be changed."""

    findings: Findings
    ruled: Rows  # what people have decided, on the section or on a chapter above it
    complete: Ids

    @property
    def stock(self) -> Stock:
        return self.findings.stock

    @property
    def found(self) -> Rows:
        return self.findings.rows

    def undecided(self, rows: Rows) -> Rows:
        return rows[~is_among(rows, self.ruled)]

    @cached_property
    def applied(self) -> Rows:
        """The tags that readers see."""
        rows = np.concatenate([self.undecided(self.found)[list(RULED.names or ())].astype(RULED), self.ruled])
        return rows[rows["level"] >= Level.MENTIONS]


def pairs_of(rows: Rows) -> Ids:
    """One number for each item and concept."""
    return np.asarray(rows["item"].astype(np.int64) << 32 | rows["concept"])


def is_among(rows: Rows, others: Rows) -> Mask:
    """Few rows have one of the others' items, and those are quick to pick out."""
    mask = np.isin(rows["item"], others["item"])
    mask[mask] = np.isin(pairs_of(rows[mask]), pairs_of(others))
    return mask


class _Keeper:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.stored, self.tags, self.history = np.empty(0, FOUND), (0, 0), (0, 0)
        self.census: Census | None = None

    def current(self, editions: list[Edition]) -> Census:
        # The marks come first, so that whatever lands during the reading is read again.
        history, tags, graph = (
            _mark_of(HistoryEntry.objects.all()),
            _mark_of(Tag.objects.all()),
            current_graph().subjects,
        )
        stored, census = self._stored(tags), self.census
        is_alike = census and census.stock.graph is graph and census.stock.editions == [it.pk for it in editions]
        batches = self._batches(history) if is_alike else None
        if census is None or batches is None:
            stock = _stock(graph, editions)
            ruled = _ruled(covered_by(Decision.objects.all()), stock)
            census = Census(_findings(stored, stock), ruled, _complete(stock))
        else:
            if stored is not self.stored:
                census = replace(census, findings=_findings(stored, census.stock))
            if batches:
                items = covered_by(Decision.objects.filter(batch__in=among(batches)))
                kept = census.ruled[~np.isin(census.ruled["item"], list(items))]
                ruled = np.concatenate([kept, _ruled(items, census.stock)])
                census = replace(census, ruled=ruled, complete=_complete(census.stock))
        self.stored, self.tags, self.history, self.census = stored, tags, history, census
        return census

    def _stored(self, mark: Mark) -> Rows:
        """An item's tags are replaced all at once. If the count shows that anything else happened, all are read."""
        if mark == self.tags:
            return self.stored
        new = _read(Tag.objects.filter(pk__gt=self.tags[1], pk__lte=mark[1]))
        rows = np.concatenate([self.stored[~np.isin(self.stored["item"], new["item"])], new])
        return rows if len(rows) == mark[0] else _read(Tag.objects.filter(pk__lte=mark[1]))

    def _batches(self, mark: Mark) -> set[int] | None:
        """Those that were applied or undone meanwhile. None if anything else may have changed."""
        since = HistoryEntry.objects.filter(pk__gt=self.history[1], pk__lte=mark[1])
        entries = list(since.values_list("model", "object_id"))
        if len(entries) != mark[0] - self.history[0] or any(model not in JUDGING for model, _ in entries):
            return None
        return {pk for model, pk in entries if pk and model == Batch._meta.label_lower}


_keeper = _Keeper()


def census_for(user: Visitor) -> Census:
    with _keeper.lock:
        return _keeper.current(catalogue_for(user).in_force)


def _mark_of(table: QuerySet[Any]) -> Mark:
    return table.count(), table.aggregate(last=Max("pk"))["last"] or 0


def _read(tags: QuerySet[Tag]) -> Rows:
    numbered = tags.annotate(number=Case(*(When(method=it.value, then=at) for at, it in enumerate(METHODS))))
    with connection.cursor() as cursor:  # the ORM's converters would take longer than the query
        cursor.execute(*numbered.values_list("item", "concept", "level", "number", "score").query.sql_with_params())
        return np.fromiter(cursor, FOUND)


def _stock(graph: Graph, editions: list[Edition]) -> Stock:
    items = Item.objects.filter(collection__in=among(it.collection_id for it in editions))
    rank = {it.collection_id: it.rank for it in editions}
    rows = sorted(items.values_list("collection", "key", "pk", "hash"), key=lambda row: rank[row[0]])
    latest = {key: (pk, wording) for _, key, pk, wording in rows}.values()
    sections, with_text = _ids(pk for pk, _ in latest), _ids(pk for pk, wording in latest if wording)
    return Stock(graph, [it.pk for it in editions], sections, with_text, thresholds())


def _findings(stored: Rows, stock: Stock) -> Findings:
    return Findings(stock, stock.within(stored[np.isin(stored["item"], stock.sections)], Scope()))


def _ruled(items: Collection[int], stock: Stock) -> Rows:
    shown = np.intersect1d(_ids(items), stock.sections, assume_unique=True).tolist()
    ruling = rulings_for(shown)
    rows = ((item, concept, LEVELS[it.verdict]) for item in shown for concept, it in ruling(item, stock.graph).items())
    return np.fromiter(rows, RULED)


def _complete(stock: Stock) -> Ids:
    keys = Completed.objects.filter(batch__undone_by="").values("key")
    items = _ids(Item.objects.filter(key__in=keys).values_list("pk", flat=True))
    return items[np.isin(items, stock.sections)]


def _ids(ids: Iterable[int]) -> Ids:
    return np.sort(np.fromiter(ids, np.int64))
