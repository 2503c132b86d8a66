"""Reading a cell of citations as people write them: "HM Chapter 6; Design Manual 1610.03(2), (4) and App. B"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from core.text.words import fold, words
from manuals.citations import normal

_KINDS = {
    "chapter": "chapters? chaps? chpts? chs?",
    "section": "(?:sub)?sections? sects? secs? articles? items? paragraphs? paras? clauses?",
    "appendix": "appendix(?:es)? appendices appx? apps?",
    "table": "tables?",
    "figure": "figures? figs?",
    "exhibit": "exhibits?",
    **{word: f"{word}s?" for word in ("part", "division", "volume", "attachment")},
    "page": "pages? pgs? pp?(?=\\.)",
}
_KIND = "|".join(f"(?P<{kind}>{'|'.join(forms.split())})" for kind, forms in _KINDS.items())
_LETTER = r"[^\W\d_]"
_PARTS = r"(?: ?\((?:\d{1,3}|[A-Za-z]|[ivx]{2,4})\))"
_DIGITS = rf"(?:[A-Z]{{1,2}}[-.]?)?\d+(?:\.\d+)*(?:\.?[A-Za-z](?!{_LETTER})(?:\.?\d+)*)?"
_ONE = rf"(?:{_DIGITS}|(?:[IVX]+|[A-Z])\b(?!['’])){_PARTS}*"
_TOKENS = {
    "kind": re.compile(rf"(?i:{_KIND})(?!{_LETTER})\.?|§§?"),
    "edition": re.compile(r"\((?P<year>(?:19|20)\d\d)(?: ed(?:ition|\.)?)?\)|(?P<named>\w+) (?i:edition|ed\.)"),
    # A publication that goes by its number: "23 CFR", or "TR-55", "HDS 5" and "M 22-01" before a chapter.
    "code": re.compile(
        r"\d+ (?:CFR|USC|C\.F\.R\.|U\.S\.C\.)|(?:[A-Z]{2,5}[- ]\d+|[A-Z] \d+-[\d.]+)(?=,? (?i:ch|sec|app|§))"
    ),
    "number": re.compile(rf"(?:{_ONE}|{_PARTS}+)(?:-(?:{_ONE}|{_PARTS}+))*(?!\w)"),
    "remark": re.compile(r"\([^()]*\)|\[[^\[\]]*\]|“[^”]*”|\"[^\"]*\""),
    "through": re.compile(r"(?i:through|thru|to)\b|-"),
    "and": re.compile(r"(?i:and|or)\b|[&+/]"),
    "comma": re.compile(r"[,:]|\.(?= )"),
    "of": re.compile(r"(?i:of|in)\b"),
    "filler": re.compile(r"(?i:see|also|per|refer to|the|all(?: chapters| sections)?|entire|whole|no\.)(?!\w)"),
    "word": re.compile(r"\w+(?:[-'’]\w+)*"),
}
_BREAK = re.compile(r"[;\n\r|•·](?![^()\n]*\))")
_BULLET = re.compile(r"^(?:[-*] ?(?=\D)|\d{1,2}[.)] (?=[A-Za-z]))")
_NOTHING = re.compile(r"(?i:n/?a|none|tbd|tba|not applicable)?\W*")
_EXCEPT = re.compile(r"(?i)\b(?:except|excluding|but not|other than|et seq|ff|onwards?)\b")
_PUBLICATION = re.compile(
    r"(?i:\b(?:manual|guide(?:lines?)?|handbook|specifications?|specs|code|act))$|^(?:\d+ )?[A-Z][A-Z.]+\b"
)
_JOINED = (["word", "of", "word"], ["word", "through", "word"], ["word", "through", "name"])  # "Right of Way Manual"
_YEAR = re.compile(r"(?:19|20)\d\d")
_DASHES = str.maketrans("‐‑‒–—−", "------")


@dataclass(frozen=True, slots=True)
class Cited:
    """With neither a number nor a title, it is the whole manual."""

    manual: str = ""  # as it was written, here or earlier in the cell
    edition: str = ""
    kind: str = ""
    number: str = ""
    last: str = ""  # of a range that is surely one. "4-6" may be one number.
    plural: bool = False
    within: tuple[str, str] | None = None  # the kind and number of the chapter, in "Chapter 3, Section 2"
    title: str = ""
    remark: str = ""  # in brackets, where it may or may not be the title
    fault: str = ""  # why `title`, which is then all that was written, cannot be read

    @property
    def source(self) -> str:
        return f"{self.manual} ({self.edition})" if self.edition else self.manual

    def __str__(self) -> str:
        within = " ".join(self.within).title() + "," if self.within else ""
        number = f"{self.number} to {self.last}" if self.last else self.number
        parts = [self.source, within, self.kind.title(), number if "(" in number else number.upper(), self.title]
        return self.title if self.fault else " ".join(filter(None, parts)).replace(" TO ", " to ")


@dataclass(slots=True)
class _Token:
    type: str
    text: str
    kind: str = ""


def name_key(name: str) -> str:
    """The same for "HEC-22" and "hec 22", and with or without "The"."""
    return "".join(map(fold, words(re.sub(r"(?i)^the ", "", name).replace("&", " and "))))


class Parser:
    def __init__(self, names: Iterable[str]) -> None:
        """Knowing the manuals' names, it can tell the 22 of "HEC-22" from a section's number."""
        self._names = {name_key(name) for name in names} - {""}
        self._starts = {name[:end] for name in self._names for end in range(1, len(name) + 1)}

    def parse(self, cell: str, manual: str = "", edition: str = "") -> list[Cited]:
        """`manual` and `edition` hold until the cell names others."""
        cited: list[Cited] = []
        source = Cited(manual, edition)
        for part in _BREAK.split(cell.translate(_DASHES)):
            text = _BULLET.sub("", " ".join(part.split()))
            if _NOTHING.fullmatch(text):
                continue
            found = _citations(_named(list(self._tokens(_EXCEPT.split(text)[0]))), source)
            if cited and found and _is_whole(cited[-1]) and found[0].source == cited[-1].source and found[0].number:
                cited.pop()  # a name on a line of its own, above its chapters
            source = Cited(found[-1].manual, found[-1].edition) if found else source
            if not found or _EXCEPT.search(text):
                fault = "Its exception or open end cannot be read. List the sections, or tick them in the tree."
                found = [replace(source, title=text, fault=fault if found else "It has no manual, number or title.")]
            cited += found
        return cited

    def _tokens(self, text: str) -> Iterator[_Token]:
        at = 0
        while at < len(text):
            matches = ((name, found) for name, pattern in _TOKENS.items() if (found := pattern.match(text, at)))
            if text[at] == " ":
                at += 1
            elif end := self._name_end(text, at):
                yield _Token("name", text[at:end])
                at = end
            elif match := next(matches, None):
                name, found = match
                kind = (found.lastgroup or "section") * (name == "kind")
                yield _Token(name, found["year"] or found["named"] if name == "edition" else found[0], kind)
                at = found.end()
            else:
                at += 1

    def _name_end(self, text: str, start: int) -> int:
        key, end = "", 0
        for word in re.finditer(r"[^\W_]+(?:(?:['’]|(?<=\d)\.(?=\d))[^\W_]+)*|&", text[start:]):
            key += "and" if word[0] == "&" else fold(word[0])
            if key not in self._starts or not (text[start].isalnum()):
                break
            end = start + word.end() if key in self._names else end
        return end + text.startswith(")", end) if text.count("(", start, end) > text.count(")", start, end) else end


def _is_whole(cited: Cited) -> bool:
    return not cited.number and not cited.title


def _is_one_chapter(cited: Cited) -> bool:
    return cited.kind in ("chapter", "appendix", "part", "division", "volume") and not (cited.last or cited.plural)


def _named(tokens: list[_Token]) -> list[_Token]:
    """Runs of other words become the name of a manual that is not known, or a title."""
    joined: list[_Token] = []
    for at, token in enumerate(tokens):
        last, rest = joined[-1] if joined else _Token("", ""), [it.type for it in tokens[at + 1 : at + 3]]
        if token.type == "number" and _YEAR.fullmatch(token.text):
            before_name = rest[:1] == ["name"] and last.type in ("", "of", "comma", "and")
            if before_name or (last.type == "name" and (rest[:1] == ["kind"] or rest == ["comma", "kind"])):
                token.type = "edition"
        if token.type == "kind" and rest[:1] != ["number"] and rest[:1] != ["filler"]:
            token.type = "word"  # "Water Table"
        if token.type == "code":
            token.type = "number" if last.type == "kind" else "word"
        if last.type == "word" and token.type in ("word", "name"):  # "Bridge Design Manual" is no "Design Manual"
            last.text += f" {token.text}"
        elif [it.type for it in (*joined[-2:], token)] in _JOINED:
            joined[-2:] = [_Token("word", f"{joined[-2].text} {last.text} {token.text}")]
        elif last.type == token.type == "name":
            continue  # its title, and then its short name
        elif token.type != "filler":
            joined.append(token)
    named: list[_Token] = []
    for at, token in enumerate(joined):
        before, after = named[-1].type if named else "", joined[at + 1].type if at + 1 < len(joined) else ""
        if token.type != "word":
            named.append(token)
        elif before == "name" and (after in ("kind", "number") or _PUBLICATION.search(token.text)):
            named[-1].text += f" {token.text}"  # "Design Manual Supplement 3"
        elif (not named and after != "of") or after in ("kind", "number") or _PUBLICATION.search(token.text):
            named.append(_Token("unknown", token.text))
        elif len(named) > 1 and named[-2].type in ("title", "unknown") and before == "and":
            named[-2:] = [_Token(named[-2].type, f"{named[-2].text} {named[-1].text} {token.text}")]
        elif len(named) > 1 and named[-2].type == "title" and before == "comma":
            named[-2:] = [_Token("title", f"{named[-2].text}, {token.text}")]
        else:
            named.append(_Token("title", token.text))
    return [_Token("name", it.text) if it.type == "unknown" else it for it in named]


def _citations(tokens: list[_Token], source: Cited) -> list[Cited]:
    cited: list[Cited] = []
    pattern, own = source, 0  # for the next number; and where the citations start that no name here has claimed
    has_name, edition = False, ""
    order = [it.type for it in tokens if it.type in ("name", "number")]
    names_follow = order[:1] + order[-1:] == ["number", "name"]  # "Chapter 2, Design Manual"
    for at, token in enumerate(tokens):
        before = [it.type for it in tokens[max(0, at - 2) : at] if it.type != "edition"]
        previous, last = before[-1] if before else "", cited[-1] if cited else None
        if token.type == "name":
            pattern, edition = Cited(token.text, edition), ""
            follows = previous == "of" or (names_follow and previous != "and")
            if cited[own:] and follows:  # "Chapter 6 of the Hydraulics Manual"
                cited[own:] = [replace(it, manual=pattern.manual, edition=pattern.edition) for it in cited[own:]]
                own = len(cited)
            else:
                cited.append(pattern)
                own, has_name = len(cited) - 1, True
        elif token.type == "edition":
            if [it.type for it in tokens[at + 1 : at + 2]] == ["name"]:
                edition = token.text
            else:
                cited = [replace(it, edition=token.text) if it.source == pattern.source else it for it in cited]
                pattern = replace(pattern, edition=token.text)
        elif token.type == "kind":
            plural = token.text.rstrip(".").lower().endswith(("s", "§§"))
            pattern = Cited(pattern.manual, pattern.edition, token.kind, plural=plural, within=pattern.within)
            if token.kind != "section":
                pattern = replace(pattern, within=None)
            elif last and _is_one_chapter(last) and previous in ("comma", "number", "title"):
                pattern = replace(pattern, within=(cited.pop().kind, last.number))
        elif token.type == "number":
            number, joint = (
                normal(token.text.strip()),
                before[0] if previous == "kind" and len(before) > 1 else previous,
            )
            if last and number.startswith("("):  # "1610.03(2) and (4)"
                number = re.sub(r"\(\w+\)$", "", last.last or last.number) + number
            if last and last.number and joint == "through":
                cited[-1] = replace(last, last=number)
            elif last and last.kind == "section" and joint == "of" and pattern.kind in ("chapter", "appendix"):
                for place in range(len(cited) - 1, -1, -1):
                    if cited[place].kind != "section" or cited[place].within or cited[place].source != last.source:
                        break
                    cited[place] = replace(cited[place], within=(pattern.kind, number))
            else:
                _add(cited, replace(pattern, number=number))
        elif token.type == "title":
            if last and last.number and not last.title and previous != "and":
                cited[-1] = replace(last, title=token.text)
            else:
                _add(cited, Cited(pattern.manual, pattern.edition, title=token.text))
        elif token.type == "remark" and last:
            cited[-1] = replace(last, remark=token.text[1:-1])
        if has_name and token.type in ("and", "comma") and last and own < len(cited) and not _is_whole(last):
            following = [it.type for it in tokens[at + 1 : at + 2]]
            own = len(cited) if following == ["kind"] else own
    return cited


def _add(cited: list[Cited], part: Cited) -> None:
    """A name stands for its whole manual only until a part of it is cited."""
    if cited and _is_whole(cited[-1]) and cited[-1].source == part.source:
        cited.pop()
    cited.append(part)
