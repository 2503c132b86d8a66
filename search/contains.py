"""The "Contains" facet."""

# By the value in a URL: the id in the index, and the label.
CONTAINS = {
    "table": (1, "A table"),
    "figure": (2, "A figure"),
    "equation": (3, "An equation"),
    "shall": (4, "“Shall” or “must”"),
}


def contents_of(html: str, stemmed_text: str) -> list[int]:
    words = f" {stemmed_text} "
    found = {
        "table": "<table" in html,
        "figure": "<figure" in html,
        "equation": 'class="equation"' in html,
        "shall": " shall " in words or " must " in words,
    }
    return [CONTAINS[name][0] for name, is_there in found.items() if is_there]
