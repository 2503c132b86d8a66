"""The embedded index's fields, and the query tree as tantivy's queries."""

import re
from collections.abc import Iterable, Sequence

import tantivy
from tantivy import Occur, Query

from search.backends.base import ID_FIELDS
from search.query.tree import FIELD_WEIGHTS, AllOf, AnyOf, BestOf, Fixed, Keyword, Node, OneOf, Phrase, Prefix, Weighted


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in FIELD_WEIGHTS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    builder.add_text_field("keywords", tokenizer_name="whitespace", index_option="basic")
    for name in ID_FIELDS:
        builder.add_integer_field(name, indexed=True, fast=name not in ("about", "stamp"))  # never counted
    builder.add_integer_field("order", fast=True)
    return builder.build()


SCHEMA = _schema()


class Compiler:
    """For one state of the index."""

    def __init__(self, searcher: tantivy.Searcher, collections: Iterable[int]) -> None:
        self.searcher = searcher
        self.collections = frozenset(collections)

    def is_true_of_all(self, node: Node) -> bool:
        return isinstance(node, OneOf) and node.field == "collection" and not self.collections.difference(node.ids)

    def query(self, node: Node) -> Query:
        return self._query(node) or Query.empty_query()

    def _query(self, node: Node) -> Query | None:
        """None for what can match nothing, as with most other spellings of a word, so that the search never sees it."""
        match node:
            case Phrase(stems, fields):
                return _any([self._phrase(name, stems) for name in fields])
            case Prefix(start, fields):
                return _any([Query.regex_query(SCHEMA, name, re.escape(start) + ".*") for name in fields])
            case Keyword(token):
                return Query.const_score_query(Query.term_query(SCHEMA, "keywords", token, "basic"), 0.0)
            case OneOf("collection", ids) if 2 * len(self.collections.intersection(ids)) > len(self.collections):
                # A set of terms costs as much as the documents that have them, so the smaller side is named.
                return self._all(AllOf(excluded=(OneOf("collection", tuple(self.collections.difference(ids))),)))
            case OneOf(name, ids):
                one = Query.term_query(SCHEMA, name, ids[0], "basic") if len(ids) == 1 else None
                return Query.const_score_query(one or Query.term_set_query(SCHEMA, name, ids), 0.0)
            case Weighted(inner, factor):
                return (query := self._query(inner)) and Query.boost_query(query, factor)
            case Fixed(inner, score):
                return (query := self._query(inner)) and Query.const_score_query(query, score)
            case AnyOf(parts, least):
                return _any(list(map(self._query, parts)), least)
            case BestOf(parts):
                found = list(filter(None, map(self._query, parts)))
                return Query.disjunction_max_query(found) if len(found) > 1 else _any(found)
            case AllOf():
                return self._all(node)

    def _all(self, node: AllOf) -> Query | None:
        wanted = list(filter(None, map(self._query, node.parts)))
        if len(wanted) < len(node.parts):
            return None
        clauses = [(Occur.Must, query) for query in wanted or [Query.const_score_query(Query.all_query(), 0.0)]]
        for occur, nodes in ((Occur.MustNot, node.excluded), (Occur.Should, node.bonuses)):
            clauses += [(occur, query) for query in map(self._query, nodes) if query]
        return clauses[0][1] if len(clauses) == 1 else Query.boolean_query(clauses)

    def _phrase(self, name: str, stems: tuple[str, ...]) -> Query | None:
        if not all(self.searcher.doc_freq(name, stem) for stem in stems):
            return None
        if len(stems) == 1:
            return Query.boost_query(Query.term_query(SCHEMA, name, stems[0], "freq"), FIELD_WEIGHTS[name])
        return Query.boost_query(Query.phrase_query(SCHEMA, name, list(stems)), FIELD_WEIGHTS[name])


def _any(queries: Sequence[Query | None], least: int = 1) -> Query | None:
    found = list(filter(None, queries))
    if len(found) <= 1 or len(found) < least:
        return found[0] if len(found) == least else None
    return Query.boolean_query([(Occur.Should, query) for query in found], least)
