"""Results as they are shown. They come from the database, so they are never stale."""

import re
from dataclasses import dataclass, field
from functools import cache

from django.urls import reverse
from django.utils.safestring import SafeString

from core.queries import Prepared
from core.text.words import stems
from manuals.catalogue import Catalogue
from manuals.citations import caption_anchor, fragment
from manuals.models import Ancestor, Edition, Section
from search.query.interpreting import Interpretation
from search.query.parser import STOP_WORDS
from search.query.snippets import Highlighter

_CAPTION_LINE = re.compile(r"\n((?:Table|Figure|Exhibit|TABLE|FIGURE|EXHIBIT) \w[^\n]{0,300})$", re.MULTILINE)
_COLUMNS = ("pk", "item__key", "number", "item__title", "item__text", "trail", "item__collection")
_ROWS = Prepared(lambda ids: Section.objects.filter(pk__in=ids).order_by().values_list(*_COLUMNS))


@cache
def section_url_parts() -> list[str]:
    return reverse("section", args=["key"]).split("key")


@dataclass(slots=True)
class Hit:
    key: str
    number: str
    title: str
    marked_title: SafeString
    snippet: SafeString
    ancestors: list[Ancestor]
    edition: Edition
    is_latest: bool  # its edition is its manual's latest in force
    caption: str = ""  # the id of the table or figure that the query names
    is_best_answer: bool = False
    also_in: list[Edition] = field(default_factory=list)  # the earlier editions searched that have it too

    @property
    def url(self) -> str:
        return self.url_with("")

    def url_with(self, parameters: str) -> str:
        parameters = "&".join(filter(None, [f"edition={self.edition.pk}" * (not self.is_latest), parameters]))
        return (
            self.key.join(section_url_parts())
            + f"?{parameters}" * bool(parameters)
            + f"#{self.caption}" * bool(self.caption)
        )


def hits_for(item_ids: list[int], searched: list[Edition], catalogue: Catalogue, reading: Interpretation) -> list[Hit]:
    """A section that was deleted a moment ago is left out."""
    editions, highlighter = {edition.collection_id: edition for edition in searched}, Highlighter(reading.tree())
    typed = set(stems(reading.prose)) - STOP_WORDS
    is_number, hits = not any(map(str.isalpha, reading.prose)), {}
    for item, key, number, title, text, trail, collection in _ROWS.rows(item_ids):
        if edition := editions.get(collection):
            is_by_number = is_number and set(stems(number)) == typed  # "2-1" is the section, and not its Table 2-1
            caption, start = ("", 0) if is_by_number else _named_caption(text, reading, typed)
            marked, snippet = SafeString(highlighter.marked(title)), SafeString(highlighter.snippet(text[start:]))
            above = list(map(Ancestor._make, trail))
            hits[item] = Hit(
                key, number, title, marked, snippet, above, edition, edition.pk in catalogue.latest, caption
            )
    if catalogue.has_reissues and len({edition.manual_id for edition in searched}) < len(searched):
        by_key = {hit.key: hit for hit in hits.values()}
        twins = Section.objects.filter(item__key__in=by_key, item__collection__in=editions).exclude(pk__in=hits)
        for key, collection in twins.order_by("-edition__rank").values_list("item__key", "item__collection"):
            by_key[key].also_in.append(editions[collection])
    return [hits[item] for item in item_ids if item in hits]


def _named_caption(text: str, reading: Interpretation, typed: set[str]) -> tuple[str, int]:
    """The id of the caption that the query gives by its number or its words, and where that is in the text."""
    if reading.citations or len(typed) > 1:
        for line in _CAPTION_LINE.finditer(f"\n{text}"):  # a line break is far quicker to scan for than ^
            label = caption_anchor(line[1])
            if label and (label in reading.citations or typed <= set(stems(line[1]))):
                return fragment(*label), line.start()
    return "", 0
