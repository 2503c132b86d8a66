"""MathML -> one line of text."""

from manuals.reading.spans import lowered, raised
from manuals.reading.web.parsing import Element


def math_text(element: Element) -> str:
    if element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [math_text(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below]:
            return f" ({_grouped(above)}/{_grouped(below)})"
        case "msup", [base, power]:
            return base + raised(power)
        case "msub", [base, index]:
            return base + lowered(index)
        case "msubsup", [base, index, power]:
            return base + lowered(index) + raised(power)
        case "munder" | "mover" | "munderover", [base, *limits]:
            return f"{base}({', '.join(limits)})"
        case "mroot", [base, degree]:
            return f"{_grouped(base)}^(1/{_grouped(degree)})"
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable" | "mtr", _:
            return ("; " if element.tag == "mtable" else " ").join(parts)
    return (element.text or "").strip() + "".join(parts)


def _grouped(term: str) -> str:
    return term if term.replace(".", "").isdecimal() or len(term) == 1 else f"({term})"
