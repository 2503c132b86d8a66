"""Results as the JSON of the API and of `search --json`."""

from typing import Any

from search.rail import Value
from search.results import Results


def as_json(results: Results) -> dict[str, Any]:
    return {
        "count": results.count,
        "page": results.state.page,
        "pages": results.pages,
        "results": [
            {
                "key": hit.key,
                "number": hit.number,
                "title": hit.title,
                "manual": hit.edition.manual.title,
                "year": hit.edition.year,
                "edition": hit.edition.name,
                "also_in": list(map(str, hit.also_in)),
                "place": [f"{ancestor.number} {ancestor.title}".strip() for ancestor in hit.ancestors],
                "url": hit.url,
                "snippet": hit.snippet,
            }
            for hit in results.hits
        ]
        + [
            {
                "key": it.key,
                "title": it.title,
                "collection": it.collection,
                "file": it.name,
                "types": it.types,
                "url": it.url,
                "snippet": it.snippet,
            }
            for it in results.records
        ],
        "facets": [
            {"name": facet.name, "part_of": list(facet.part_of), "values": list(map(_value, facet.values))}
            for facet in results.facets
        ],
        "warnings": results.warnings,
        "synonyms": dict(results.reading.synonyms),
        "ambiguous": {typed: [sense.name for sense in senses] for typed, senses in results.reading.ambiguous},
        "loosened": results.loosened,
    }


def _value(value: Value) -> dict[str, Any]:
    return {
        "label": value.label,
        "slug": value.slug,
        "count": value.count,
        "selected": value.choice is not None and not value.choice.excludes,
        "excluded": value.choice is not None and value.choice.excludes,
        "children": list(map(_value, value.children)),
    }
