"""Markdown -> HTML."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from core.errors import Refusal
from manuals.reading.web.parsing import KNOWN_TAGS, MAX_DEPTH

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=].*\n(?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)")
STATED_TITLE = re.compile(r"""^title *[:=] *(["']?)([^>|\s].*?)\1 *$""", re.I | re.M)
FOOTNOTE = re.compile(r"^(?=\[\^[^\]\s]+\]:)", re.M)  # it would be taken for the address of a link, and not shown
ANCHOR = re.compile(r" *\{[#.][^{}]*\}$")  # "## Inlets {#inlets}"
TAG = re.compile(r"</?([A-Za-z][\w-]*)")


def split_front_matter(text: str) -> tuple[str, str, str]:
    """The front matter, the title that it states, and the rest."""
    match = FRONT_MATTER.match(text)
    if not match:
        return "", "", text
    title = STATED_TITLE.search(match[2])
    return match[2].strip(), title[2] if title else "", text[match.end() :]


def to_html(text: str) -> str:
    # The parser drops what is nested past its limit, so that lies beyond the one at which the HTML is refused.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 1}).enable(["table", "strikethrough"])
    text = FOOTNOTE.sub(r"\n\\", text)
    tokens = parser.parse(text)
    _keep_typed_numbers(tokens)
    _check_rows(tokens, text.split("\n"))
    for index, token in enumerate(tokens):
        children = token.children or []
        _keep_products(children)
        for each in (token, *children):
            _keep_placeholder(each)
        if children and tokens[index - 1].type == "heading_open":
            children[-1].content = ANCHOR.sub("", children[-1].content)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _keep_typed_numbers(tokens: list[Token]) -> None:
    """The text cites the numbers that its author typed. Only a repeated number asks to be counted."""
    latest: dict[int, int] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            latest.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info and int(token.info) > latest.get(token.level, -1):
            token.attrSet("value", token.info)
            latest[token.level] = int(token.info)


def _check_rows(tokens: list[Token], lines: list[str]) -> None:
    """The parser drops the cells of a row that its table's header has no column for."""
    columns = 0
    for token in tokens:
        if token.type in ("table_open", "th_open"):
            columns = columns + 1 if token.type == "th_open" else 0
        elif token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            if any(cell.strip() for cell in escapedSplit(row)[columns:]):
                raise Refusal(
                    f"The table row “{row.strip()[:80]}” has more cells than its header. "
                    "Add a column, or write a bar within a cell as \\|."
                )


def _keep_products(tokens: list[Token]) -> None:
    """In "2*3*4" the stars multiply. As emphasis, it would read 234."""
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(index)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before, after = tokens[start - 1].content[-1:] if start else "", tokens[start + 1].content[:1]
            if before.isalnum() and after.isalnum() and (token.markup == "*" or before.isdigit()):
                for mark in (tokens[start], token):
                    mark.type, mark.content = "text", mark.markup


def _keep_placeholder(token: Token) -> None:
    """A name in angle brackets, such as <station>, is a word to fill in, and no tag."""
    tag = TAG.match(token.content) if token.type in ("html_inline", "html_block") else None
    if tag and tag[1].lower() not in KNOWN_TAGS:
        token.content = escape(token.content) if token.type == "html_inline" else f"<p>{escape(token.content)}</p>"
