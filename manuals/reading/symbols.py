"""The characters that symbol fonts show for their codes. In the Symbol font, "m" is μ and "£" is ≤."""

UNKNOWN = "\ufffd"
PRIVATE_USE = 0xF000  # Windows files a symbol font's codes from here

_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
    0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_WINGDINGS_ROWS = {
    0x20: " ✏✂",
    0x28: "☎✆✉",
    0x45: "☜☞",
    0x4A: "☺😐☹",
    0x6C: "●❍■□□❑❒⬧⧫◆❖⬥⌧",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•▪○",
    0xA7: "▪☐",
    0xAB: "★",
    0xD8: "➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
    0xFB: "✗✓☒☑",
}
_WINGDINGS_2_ROWS = {0x20: " ", 0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}
FONTS = {
    font: {start + offset: character for start, row in rows.items() for offset, character in enumerate(row)}
    for font, rows in {
        "symbol": _SYMBOL_ROWS,
        "wingdings": _WINGDINGS_ROWS,
        "wingdings 2": _WINGDINGS_2_ROWS,
        "wingdings 3": {0x20: " "},
        "webdings": {0x20: " ", 0x61: "✓", 0x72: "✗"},
    }.items()
}


def shown_text(text: str, font: str) -> str:
    """`font` is in lower case. In a text font, a private-use code is a Symbol character that has lost its font."""
    if font not in FONTS and text.isascii():
        return text
    characters = FONTS.get(font, FONTS["symbol"])
    shown = []
    for character in text:
        code = ord(character) % PRIVATE_USE
        is_code = code <= 0xFF and (font in FONTS or ord(character) >= PRIVATE_USE)
        shown.append(characters.get(code, UNKNOWN) if is_code and not character.isspace() else character)
    return "".join(shown)
