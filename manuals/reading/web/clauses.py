"""The articles of a specification that is written as nested numbered lists."""

from itertools import pairwise

from manuals.reading.lists import BULLET
from manuals.reading.paragraphs import Flow, Paragraph

ARTICLE_LEVEL = 7  # below <h6>
TITLE_WORDS = 8
LISTED_SHARE = 0.7  # of a specification's text is in its clauses, while a manual's lists stand between paragraphs
FEWEST_ARTICLES = 2


def mark_articles(flow: Flow) -> None:
    """An article is an outermost item that is only a title, with clauses below it."""
    paragraphs = [each for each in flow if isinstance(each, Paragraph) and not each.level]
    listed = sum(len(each.text) for each in paragraphs if each.indent)
    if listed < LISTED_SHARE * sum(len(each.text) for each in paragraphs):
        return
    articles = [
        one
        for one, following in pairwise(flow)
        if isinstance(one, Paragraph) and _is_title(one) and isinstance(following, Paragraph) and _leads(one, following)
    ]
    # Steps with their lesser steps have the same form, but not the capitals of titles.
    if sum(each.text.isupper() or each.text.istitle() for each in articles) >= max(FEWEST_ARTICLES, len(articles) / 2):
        for article in articles:
            article.level = ARTICLE_LEVEL


def _is_title(item: Paragraph) -> bool:
    if item.level or item.indent != 1 or item.marker in ("", BULLET) or len(item.text.split()) > TITLE_WORDS:
        return False
    return not any(map(str.isdigit, item.text)) and item.text[:1].isalpha() and item.text[-1] not in ".:;,"


def _leads(item: Paragraph, following: Paragraph) -> bool:
    if following.level:
        return False
    is_worded = item.text.isupper() and all(word.isalpha() or word == "&" for word in item.text.split())
    return following.indent > item.indent or not following.marker or is_worded
