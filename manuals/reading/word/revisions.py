"""Leave one version of the text in the XML, where Word keeps several."""

from lxml import etree

from manuals.reading.word.markup import MC, Element, M, W, child, words

DELETIONS = (W + "del", W + "moveFrom", W + "cellDel")
INSERTIONS = (W + "ins", W + "moveTo", W + "cellIns")


def drop_fallbacks(root: Element) -> None:
    """A text box is saved twice: for today's Word, and for older ones."""
    for alternatives in list(root.iter(MC + "AlternateContent")):
        # Only the fallback of an emoji, of ink or of a newer chart holds anything that can be shown.
        readable = (W + "t", W + "drawing", W + "numFmt", "{*}oMath")
        chosen = next((each for each in alternatives if next(each.iter(*readable), None) is not None), None)
        alternatives[:] = alternatives[-1:] if chosen is None else [chosen]
    etree.strip_tags(root, MC + "AlternateContent", MC + "Choice", MC + "Fallback")


def accept_changes(root: Element) -> tuple[int, list[str]]:
    """Accept every tracked change. Returns how many there were, and the deleted texts."""
    count = sum(1 for _ in root.iter(*DELETIONS, *INSERTIONS))
    deleted, joined = [], []
    for change in list(root.iter(*DELETIONS)):
        owners = list(change.iterancestors())
        if len(owners) < 2 or owners[-1] is not root:
            continue  # it went with something that held it
        if owners[0].tag == W + "rPr" and owners[1].tag == W + "pPr":
            joined.append(owners[2])
        elif owners[0].tag in (W + "trPr", W + "tcPr"):
            deleted.append(words(owners[1]))
            owners[2].remove(owners[1])
        elif owners[0].tag == M + "ctrlPr":
            owners[2].tag = W + "ins"  # the frame of an equation's structure goes, and what is left in it stays
        else:
            deleted.append(words(change))
            owners[0].remove(change)
    for paragraph in joined:
        _join_to_next(paragraph)
    if count:
        etree.strip_tags(root, *INSERTIONS)
    return count, list(filter(None, deleted))


def _join_to_next(paragraph: Element) -> None:
    """For a paragraph whose closing mark was deleted."""
    following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
    parent = paragraph.getparent()
    if parent is None:
        return
    content = [element for element in paragraph if element.tag != W + "pPr"]
    if following is not None and following.tag == W + "p":
        start = int(child(following, W + "pPr") is not None)
        following[start:start] = content
        parent.remove(paragraph)
    elif not content:
        parent.remove(paragraph)
