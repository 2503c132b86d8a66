"""Words -> lines, with superscripts and subscripts back in their places."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from manuals.reading.pdf.model import Line, Run, Script, Style, Word

# All in units of the type size.
BASELINE_DRIFT = 0.1  # symbols from another font sit a little off
SMALLEST_SCRIPT, SCRIPT_SIZE = 0.45, 0.9
HIGHEST_SUPERSCRIPT, LOWEST_SUBSCRIPT = 0.62, 0.53
HIGHEST_ON_BRACKET = 0.8
SCRIPT_GAP = 0.45
OVERLAP = 0.6  # a word that lies further inside another was printed over it
UNEVEN = 0.25  # how far a word of the same size may sit off its line
HIGHEST_ACCENT = 0.9
SMALL_CAPITALS = 0.68
SPACE = 0.11
LINE_GAP = 1.15  # wider than a justified space, narrower than the gutter between columns
MONO_LINE_GAP = 2.0  # two spaces of a typewriter font are no gap
NARROW_GAP = 0.55
LOOSE_SPACE = 2.5  # a justified line may stretch its spaces this far
LOOSE_DIGITS = 0.3  # equation editors set "0.67" as three pieces, a little apart

ACCENTS = dict.fromkeys("~˜∼", "\u0303") | dict.fromkeys("^ˆ∧", "\u0302") | dict.fromkeys("¯‾", "\u0304")
MOST_ACCENTS = 100  # on a page: more are a drawing made of characters
SYMBOL = re.compile(r"[A-Za-zΑ-ω][,.]?")
COLUMN_STARTS = 6  # lines that start at one place
SPLIT_NUMBER = re.compile(r"\d\.|\.\d|.[)\]]|[(\[].")
LETTERS = re.compile(r"[A-Za-z][a-z]{2}")
LABEL = re.compile(r"\d+\.")
ALPHANUMERIC = re.compile(r"[^\W_]")
BETWEEN_WORDS = re.compile(r"(?:[a-z]{2}|\w[.,;:]) (?:[(“]?[A-Za-z]|[\d.]+ [a-z]{3})")

_left = attrgetter("left")
_size = attrgetter("style.size")


def find_lines(words: list[Word], angle: int) -> list[Line]:
    """Lines from top to bottom. A wide gap ends one, since another column may lie beyond it."""
    if len(words) == 1:  # as in most cells of a table
        return [_line(words, angle)]
    rows = _rows(_with_accents(words))
    if len(rows) > 1:
        _attach_scripts(rows)
    gaps = [(row, _gaps(row)) for row in rows if row]
    # Where many lines start, a narrower gap is enough: an equation's number may reach into the gutter.
    starts: dict[int, int] = defaultdict(int)
    for row, found in gaps:
        for index, wide in found:
            starts[round(row[index].left)] += wide
    lines = []
    for row, found in gaps:
        cuts = [index for index, wide in found if wide or starts[round(row[index].left)] >= COLUMN_STARTS]
        lines += [_line(row[start:end], angle) for start, end in pairwise([*cuts, len(row)])]
    return lines


def _with_accents(words: list[Word]) -> list[Word]:
    """An equation editor draws the hat or tilde of a symbol as a character of its own, on a line above."""
    accents = [word for word in words if word.text in ACCENTS][:MOST_ACCENTS]
    for accent in accents:
        middle = (accent.left + accent.right) / 2
        for index, word in enumerate(words):
            drop = (word.baseline - accent.baseline) / word.style.size
            if 0 <= drop < HIGHEST_ACCENT and word.left < middle < word.right and SYMBOL.fullmatch(word.text):
                marked = replace(word, text=word.text[0] + ACCENTS[accent.text] + word.text[1:])
                words = [other for other in [*words[:index], marked, *words[index + 1 :]] if other is not accent]
                break
    return words


def _gaps(row: list[Word]) -> list[tuple[int, bool]]:
    """The index of the first word and of each that follows more than a space, and whether that gap is wide."""
    gaps, right = [(0, True)], row[0].right
    for index, word in enumerate(row):
        if word.left - right > NARROW_GAP * word.style.size:
            size = max(word.style.size, row[index - 1].style.size) if word.script else word.style.size
            if word.left - right > size * (MONO_LINE_GAP if word.style.mono else LINE_GAP):
                gaps.append((index, True))
            elif not word.style.mono and not word.script:
                gaps.append((index, False))
        if word.right > right:
            right = word.right
    return gaps


def join_across(lines: list[Line], separator: str = "\t") -> Line:
    """One line from the pieces of a row, from left to right."""
    if len(lines) == 1:
        return lines[0]
    runs, text = list(lines[0].runs), lines[0].text
    for before, line in pairwise(lines):
        near = line.left - before.right < LOOSE_SPACE * line.style.size and line.style.size == before.style.size
        between = " " if near and BETWEEN_WORDS.match(f"{before.text.rstrip(')”')[-2:]} {line.text}") else separator
        runs += [Run(between, runs[-1].style), *line.runs]
        text += between + line.text
    main = max(lines, key=lambda line: len(line.text))
    return Line(runs, text, lines[0].left, max(line.right for line in lines), main.baseline, main.style, main.angle)


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from top to bottom."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=attrgetter("baseline")):
        first = rows[-1][0] if rows else None
        if first and line.baseline - first.baseline < 0.35 * min(line.style.size, first.style.size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=_left) for row in rows]


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    limit = float("-inf")
    for word in sorted(words, key=attrgetter("baseline")):
        if word.baseline > limit:
            rows.append([])
            limit = word.baseline + BASELINE_DRIFT * word.style.size
        rows[-1].append(word)
    for row in rows:
        row.sort(key=_left)
    return rows


def _attach_scripts(rows: list[list[Word]]) -> None:
    """Move each small word that touches a larger one, a little above or below it, into that word's row."""
    baselines = [row[0].baseline for row in rows]
    reach = HIGHEST_ON_BRACKET * max([word.style.size for row in rows for word in row])
    close = [index for index in range(1, len(rows)) if baselines[index] - baselines[index - 1] <= reach]
    sizes = {index: _text_size(rows[index]) for index in sorted({*close, *(index - 1 for index in close)})}
    for host in sorted(sizes, key=lambda index: -sizes[index]):
        first = bisect_left(baselines, baselines[host] - HIGHEST_ON_BRACKET * sizes[host])
        last = bisect_left(baselines, baselines[host] + LOWEST_SUBSCRIPT * sizes[host])
        if last - first < 2:
            continue
        for guest in sorted(range(first, last), key=lambda index: abs(baselines[index] - baselines[host])):
            if guest != host and rows[host]:
                rows[guest] = _adopt(rows[host], rows[guest], baselines[host], sizes[host])


def _text_size(row: list[Word]) -> float:
    """Of its largest letters or digits. A tall bracket does not make the text beside it a subscript."""
    largest = max(row, key=_size)
    if ALPHANUMERIC.search(largest.text):
        return largest.style.size
    return max((word.style.size for word in row if ALPHANUMERIC.search(word.text)), default=0)


def _adopt(host: list[Word], guests: list[Word], baseline: float, text_size: float) -> list[Word]:
    """Returns the guests that stay where they are."""
    staying = []
    for word in guests:
        place = bisect_left(host, word.left, key=_left)
        neighbours = host[max(place - 1, 0) : place + 1]
        if word.style.size < SMALLEST_SCRIPT * text_size or any(_covers(other, word) for other in neighbours):
            neighbours = []
        for neighbour in neighbours:
            gap = max(word.left - neighbour.right, neighbour.left - word.right)
            size = text_size if neighbour.script else min(neighbour.style.size, text_size)
            rise = (baseline - word.baseline) / size
            on_bracket = neighbour.text[-1] in ")]" or (neighbour.script and neighbour.baseline == word.baseline)
            highest = HIGHEST_ON_BRACKET if on_bracket and word.left > neighbour.left else HIGHEST_SUPERSCRIPT
            if gap > SCRIPT_GAP * size or not -LOWEST_SUBSCRIPT < rise < highest:
                continue
            if word.style.size <= SCRIPT_SIZE * size:
                word.script = "sup" if rise > 0 else "sub"
            elif abs(rise) > UNEVEN or (len(guests) > len(host) and ALPHANUMERIC.search(word.text)):
                continue
            host.insert(place, word)
            break
        else:
            staying.append(word)
    return staying


def _covers(word: Word, other: Word) -> bool:
    return not word.script and min(word.right, other.right) - max(word.left, other.left) > OVERLAP * word.style.size


def _line(words: list[Word], angle: int) -> Line:
    runs: list[Run] = []
    first = last = words[0]
    text, style, script, right = first.text, first.style, first.script, first.right
    for word in words[1:]:
        if (
            word.style is style
            and not (script or word.script)
            and word.after_space
            and word.left - right > SPACE * style.size
        ):  # the common case
            text += " " + word.text
            last, right = word, word.right
            continue
        if word.text == last.text and word.left < (last.left + last.right) / 2 and word.script == last.script:
            continue  # printed twice, for a shadow or over a page template
        gap = (word.left - right) / max(word.style.size, style.size)
        space = " " if gap > SPACE or _starts_word(last, word, first) else ""
        if gap < LOOSE_DIGITS and not word.after_space and (word.script or SPLIT_NUMBER.match(text[-1] + word.text[0])):
            space = "" if len(last.text) == 1 or text[-1] != "." else space
        if word.style is style and word.script == script and not script:
            text += space + word.text
        else:
            word.script = word.script or _slight_script(last, word)
            if word.style == style and word.script == script:
                text += space + word.text
            else:
                runs.append(Run(text if script else text + space, style, script))
                text, style, script = space + word.text if script else word.text, word.style, word.script
        last, right = word, max(right, word.right)
    runs.append(Run(text, style, script))
    style = main_style(runs)
    baseline = first.baseline if first.style is style else next(it.baseline for it in words if it.style == style)
    return Line(runs, "".join([run.text for run in runs]), first.left, right, baseline, style, angle)


def _starts_word(before: Word, word: Word, first: Word) -> bool:
    """Where a label is too wide for its tab stop, or a bold font for its place, the next word touches it."""
    if word.script or before.script or not LETTERS.match(word.text):
        return False
    return word.after_space or (before is first and bool(LABEL.fullmatch(before.text)))


def _slight_script(before: Word, word: Word) -> Script:
    """Word processors lower a subscript so little that it has stayed in its row."""
    if word.left - before.right > SCRIPT_GAP * before.style.size or not ALPHANUMERIC.search(
        before.text + before.script
    ):
        return ""
    if before.script:
        return before.script if (before.baseline, before.style.size) == (word.baseline, word.style.size) else ""
    if word.style.size > 0.8 * before.style.size or word.baseline == before.baseline:
        return ""
    return "sub" if word.baseline > before.baseline else "sup"


def main_style(runs: list[Run]) -> Style:
    """The style of most characters. Small capitals count as the size of their initials."""
    if len(runs) == 1:
        return runs[0].style
    weights: Counter[Style] = Counter()
    for run in runs:
        weights[run.style] += 0 if run.script else len(run.text)
    style = max(weights, key=weights.__getitem__)
    if all(run.text == run.text.upper() for run in runs if run.style == style):
        alike = [other for other in weights if other[2:] == style[2:] and other.size * SMALL_CAPITALS <= style.size]
        return max(alike, key=attrgetter("size"))
    return style
