"""The sections that are closest in meaning to what someone typed."""

import logging
import re
from collections.abc import Callable, Sequence

from core.errors import Refusal
from core.models import Item
from search.meaning import model_files, vectors

log = logging.getLogger(__name__)

FLOOR = 0.3  # plain questions about a manual score more than this, and most on other subjects less
WITNESSES = 20  # the closest sections, in which a word that the model does not know is looked for
WORD = re.compile(r"[^\W\d_]{3,}")  # the model knows nearly every pair of letters, so shorter ones prove nothing
SURE_LENGTH = 4  # it knows many a triple too, so those count only where there is no longer word


def neighbours(text: str, collections: Sequence[int], most: int = 100) -> list[tuple[int, float]]:
    """Items of those collections with their cosine similarity, best first. None without the model."""
    words = WORD.findall(text.casefold())
    if not (words and collections and model_files.is_present()):
        return []
    from search.meaning import encoder

    try:
        model = encoder.load(model_files.folder())
    except Refusal as refusal:
        log.warning("%s", refusal)
        return []
    close = [pair for pair in vectors.nearest(model.query(text), collections, most) if pair[1] >= FLOOR]
    places = dict(Item.objects.filter(pk__in=[item for item, _ in close]).values_list("pk", "collection"))
    wanted = set(collections)
    close = [pair for pair in close if places.get(pair[0]) in wanted]
    return close if close and _is_language(words, model.has_word, [item for item, _ in close[:WITNESSES]]) else []


def _is_language(words: list[str], is_known: Callable[[str], bool], closest: list[int]) -> bool:
    """Whether half of the words are real: known to the model or, like terms of a trade, used in the closest sections.

    No floor can do this. To the model, random letters are very like a table of codes or a list of symbols.
    """
    words = [word for word in words if len(word) >= SURE_LENGTH] or words
    strange = [word for word in words if not is_known(word)]
    if 2 * len(strange) > len(words):
        rows = Item.objects.filter(pk__in=closest).values_list("title", "text")
        used = " ".join(part for row in rows for part in row).casefold()
        strange = [word for word in strange if word not in used or not re.search(rf"\b{word}s?\b", used)]
    return 2 * len(strange) <= len(words)
