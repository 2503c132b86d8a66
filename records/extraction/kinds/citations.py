"""Cited standards and laws. Their names leave out the year and the subsection, so that all citations of one meet."""

import re
from collections.abc import Iterator

from records.extraction.kinds.found import Found

_MARK = r"(?:(?:§§?|[Pp]arts?|[Ss]ec(?:tions?|\.)|[Cc]hapter|Standard|Specification|Designation:?|No\.|Method)\s?){0,2}"
_SERIES = r"(?:MP|PP|TP|[A-Z])\s?-?\s?\d{1,5}"
_NUMBERED = "ACI|AISC|ANSI|API|ASCE|ASME|AWS|AWWA|IEC|IEEE|ISO|NEMA|NFPA|SAE"
_CODES = "RCW|WAC|ORS|OAR|NRS|NAC|MCL|KRS|RSA|ARS|CRS|UCA|OCGA"
_FEDERAL = r"C\.?\s?F\.?\s?R\b\.?|U\.?\s?S\.?\s?C(?:ode)?\b\.?|TAC\b|CCR\b|NYCRR\b"
_CITATION = re.compile(
    rf"\b(?:(?P<body>AASHTO|ASTM)\s{{0,2}}{_MARK}(?P<series>{_SERIES})M?\b"
    rf"(?P<more>(?:,?\s(?:and\s|or\s|&\s)?[A-Z] ?\d{{2,5}}\b){{0,12}})"
    rf"|(?P<society>{_NUMBERED})\s(?P<number>[A-Z]{{0,2}}\d{{1,5}}(?:\.\d{{1,3}})?)R?\b"
    rf"|(?P<title>\d\d?)\s?(?P<federal>{_FEDERAL}),?\s?{_MARK}(?P<part>\d{{1,5}})"
    rf"|(?P<code>{_CODES})\s?{_MARK}(?P<chapter>\d{{1,3}}[A-Z]?[.-]\d{{1,3}}[A-Z]?)\b"
    r"|(?P<first>\d{1,3}[A-Z]?[.-]\d{1,3}[A-Z]?)\s(?P<last>RCW|WAC)\b(?!\s?\d)"
    r"|(?:Public\sLaw|Pub\.\s?L\.|P\.L\.)\s?(?:No\.\s?)?(?P<law>\d{2,3}[-–]\d{1,3})"
    r"|Executive\sOrder\s(?:No\.\s?)?(?P<order>\d{5}))"
)
_ANY_NAME = re.compile(r"[A-Z](?:[A-Z]{2}|\.\s?[FSL]\b|ublic\sLaw|ub\.|xecutive\sOrder)")
_BEFORE_A_NAME, _AFTER = 12, 200  # characters


def citations(text: str) -> Iterator[Found]:
    """It looks closely only near capitals, which is many times quicker."""
    reached = 0
    while name := _ANY_NAME.search(text, reached):
        begin, reached = max(reached, name.start() - _BEFORE_A_NAME), name.end()
        match = _CITATION.search(text, begin, name.start() + _AFTER)
        if match and match.start() <= name.start():
            reached = max(reached, match.end())
            yield from _named(match)


def _named(it: re.Match[str]) -> Iterator[Found]:
    if body := it["body"]:
        yield Found(it.start(), it.end("series"), _in_series(body, it["series"]))
        for other in re.compile(r"[A-Z] ?\d+").finditer(it.string, *it.span("more")):
            yield Found(*other.span(), _in_series(body, other[0]))
    elif it["federal"]:
        code = re.sub(r"[.\s]|ode", "", it["federal"])
        yield Found(*it.span(), f"{it['title']} {code.replace('USC', 'U.S.C.')} {it['part']}")
    elif it["law"]:
        yield Found(*it.span(), f"Public Law {it['law'].replace('–', '-')}")
    else:
        name = it["society"] or it["code"] or it["last"] or "Executive Order"
        yield Found(*it.span(), f"{name} {it['number'] or it['chapter'] or it['first'] or it['order']}")


def _in_series(body: str, written: str) -> str:
    """As each body prints it: AASHTO M 294, but ASTM C76."""
    letters, digits = re.sub(r"[^A-Z]", "", written), int(re.sub(r"\D", "", written))
    return f"{body} {letters}{' ' * (body == 'AASHTO')}{digits}"
