"""A section's text as a reader gets it: with links for references, definitions for terms, and search words marked."""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from itertools import count

from django.urls import reverse
from django.utils.safestring import SafeString

from manuals.citations import citations_in, fragment
from manuals.display import displayed
from manuals.links import CAPTION, Resolver, Target, caption_label
from manuals.models import Edition, Section
from manuals.places import places_of
from ontology.graph import Graph
from portal.pages.addresses import section_url
from search.query.snippets import Highlighter
from tagging.automatic import tagger_for
from tagging.methods.scanning import Scan

_PIECE = re.compile(r"(<[^>]+>)")
_NO_LINKS_IN = ("a", "code", "pre")
_NO_TERMS_IN = ("table", "figcaption")  # a definition would be cut off by the table's frame

Span = tuple[int, int, Callable[[str], str]]  # a stretch of text, and what wraps it


def target_of(section: Section) -> Target:
    return Target(
        section.pk, section.item.key_id, section.number, section.item.title, section.edition_id, section.trail
    )


class Prose:
    """`definitions` are those of the concepts to explain. Each is explained where it first occurs on the page."""

    def __init__(
        self,
        sections: list[Section],
        resolver: Resolver,
        pinned_to: Edition | None,
        graph: Graph,
        definitions: dict[int, str],
        highlighter: Highlighter | None = None,
    ) -> None:
        self.resolver, self.pinned_to, self.graph, self.definitions = resolver, pinned_to, graph, dict(definitions)
        self.mark = highlighter.marked if highlighter else escape
        self.on_page = {section.pk for section in sections}
        self.tagger = tagger_for(graph)
        self.places = places_of(self.on_page) if definitions and self.tagger.needs_places else {}
        self.captions: set[str] = set()
        self.term_numbers = count(1)
        resolver.load(citation for section in sections for _, _, citation in citations_in(section.item.text))

    def html(self, section: Section) -> SafeString:
        origin, pieces, closed = target_of(section), [], {"links": 0, "terms": 0}
        at_caption = False
        for piece in _PIECE.split(CAPTION.sub(self._anchored, displayed(section.html, section.source_id))):
            if piece.startswith("<"):
                name, step = re.split(r"[ >]", piece.lstrip("</"), maxsplit=1)[0], -1 if piece[1] == "/" else 1
                closed["links"] += step * (name in _NO_LINKS_IN)
                closed["terms"] += step * (name in _NO_TERMS_IN)
                at_caption = at_caption or ' id="' in piece
                pieces.append(piece)
            elif piece:
                text = unescape(piece)
                spans = [] if closed["links"] else list(self._references(text, origin, at_caption))
                if self.definitions and not (closed["links"] or closed["terms"] or at_caption):
                    spans += self._terms(text, section.pk, spans)
                pieces.append(self._wrapped(text, spans))
                at_caption = False
        return SafeString("".join(pieces))

    def _anchored(self, caption: re.Match[str]) -> str:
        label = caption_label(caption[1])
        if label is None or fragment(*label) in self.captions:
            return caption[0]
        self.captions.add(fragment(*label))
        return caption[0].replace(">", f' id="{fragment(*label)}">', 1)

    def _references(self, text: str, origin: Target, at_caption: bool) -> Iterator[Span]:
        for start, end, citation in citations_in(text):
            link = self.resolver.link(citation, origin)
            if link and not (at_caption and start == 0) and (link.fragment or link.target.id != origin.id):
                if link.target.id in self.on_page:
                    url = f"#{link.fragment or 's-' + link.target.key}"
                else:
                    pinned_to = self.pinned_to if link.target.edition == origin.edition else None
                    url = section_url(link.target.key, pinned_to) + f"#{link.fragment}" * bool(link.fragment)
                yield start, end, f'<a href="{url}">{{}}</a>'.format

    def _terms(self, text: str, section: int, taken: list[Span]) -> list[Span]:
        spans: list[Span] = []
        for match in self.tagger.matcher.find(Scan(text), self.places.get(section, ())):
            is_free = all(match.end <= start or end <= match.start for start, end, _ in (*taken, *spans))
            if is_free and (definition := self.definitions.pop(match.concept, "")):
                spans.append((match.start, match.end, self._explained(match.concept, definition)))
        return spans

    def _explained(self, concept: int, definition: str) -> Callable[[str], str]:
        node, name = self.graph.nodes[concept], f"definition-{next(self.term_numbers)}"
        link = f'<a href="{reverse("concept", args=[node.slug])}" aria-describedby="{name}">'
        tip = f'<span role="tooltip" id="{name}"><b>{escape(node.label)}</b> {escape(definition)}</span>'
        return lambda words: f'<span class="term">{link}{words}</a>{tip}</span>'

    def _wrapped(self, text: str, spans: list[Span]) -> str:
        pieces, done = [], 0
        for start, end, wrap in sorted(spans, key=lambda span: span[0]):
            pieces += [self.mark(text[done:start]), wrap(self.mark(text[start:end]))]
            done = end
        return "".join(pieces) + self.mark(text[done:])
