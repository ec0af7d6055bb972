"""Cut a page into the regions that are read one after another: bands, and columns within them."""

import re
from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from rnsr_pipeline.layout.phrases import phrases_to_lines
from rnsr_pipeline.model.geometry import Kind, Line, Phrase, Ruling, Rulings

NARROWEST_GUTTER = 0.7  # of the type size
NARROWEST_COLUMN = 0.18  # of the width being cut
PROSE_WORDS = 4
DEEPEST_CUT = 12
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}\.|\(?\w{1,3}\)|[•▪◦]")


def lines_to_regions(lines: list[Line], rules: Rulings, depth: int = 0) -> list[list[Line]]:
    cut = _best_cut(lines, rules) if len(lines) > 2 and depth < DEEPEST_CUT else None
    if cut is None:
        return [lines] if lines else []
    x, start, end = cut
    phrases = [phrase for line in lines[start:end] for phrase in line.phrases]
    left = phrases_to_lines(phrase for phrase in phrases if phrase.x0 < x)
    right = phrases_to_lines(phrase for phrase in phrases if phrase.x0 >= x)
    parts = lines[:start], left, right, lines[end:]
    return [region for part in parts for region in lines_to_regions(part, rules, depth + 1)]


def _best_cut(lines: list[Line], rules: Rulings) -> tuple[float, int, int] | None:
    """The longest gutter between independent columns: its x, and the lines that it passes."""
    left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
    margin = NARROWEST_COLUMN * (right - left)
    lines = [Line(_with_clause_numbers(line.phrases), line.base, line.size) for line in lines]
    starts: Counter[int] = Counter()
    for line in lines:
        for phrase in line.phrases:
            if left + margin < phrase.x0 < right - margin and _opens_column(phrase):
                starts[int(phrase.x0)] += 3 if phrase.kind is Kind.BLOCK else 1
    if starts.total() < 3:
        return None
    best = None
    rules_above = [[], *(rules.between(a.base, b.base) for a, b in pairwise(lines))]
    for start in sorted(x for x in starts if starts[x] + starts[x + 1] + starts[x + 2] >= 3):
        x = start - 1.0
        for first, end in _clear_runs(lines, x, rules_above):
            first, end = _trim(lines, x, first, end)
            longer = end - first > (best[2] - best[1] if best else 2)
            if longer and _independent(lines[first:end], x, margin):
                best = x, first, end
    return best


def _with_clause_numbers(phrases: list[Phrase]) -> list[Phrase]:
    """A hanging "3.2" or "(a)" belongs to the sentence on its right, not to the column before."""
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last = joined[-1]
        hangs = (
            len(phrase.words) > 2
            and phrase.kind is Kind.TEXT
            and phrase.x0 - last.x1 < 3 * phrase.size
        )
        if hangs and _CLAUSE.fullmatch(last.text) and (len(joined) == 1 or not joined[-2].is_value):
            joined[-1] = replace(phrase, x0=last.x0)
        else:
            joined.append(phrase)
    return joined


def _opens_column(phrase: Phrase) -> bool:
    return phrase.kind is Kind.TEXT or phrase.kind is Kind.BLOCK


def _clear_runs(
    lines: list[Line], x: float, rules_above: list[list[Ruling]]
) -> list[tuple[int, int]]:
    """The runs of lines that leave a gutter just left of x."""
    runs, first = [], 0
    for index, line in enumerate(lines):
        edge = x + 1 - NARROWEST_GUTTER * min(line.size, 12)
        if any(phrase.x0 < x and phrase.x1 > edge for phrase in line.phrases):
            runs.append((first, index))
            first = index + 1
        elif rules_above[index] and any(
            r.start < edge - line.size and r.end > x for r in rules_above[index]
        ):
            runs.append((first, index))
            first = index
    return [run for run in [*runs, (first, len(lines))] if run[1] - run[0] > 2]


def _trim(lines: list[Line], x: float, first: int, end: int) -> tuple[int, int]:
    """Leave out what is clear of the gutter by chance: wide rows and page furniture."""
    core = [
        index
        for index in range(first, end)
        if any(0 <= p.x0 - x < 4 * p.size and _opens_column(p) for p in lines[index].phrases)
    ]
    if not core:
        return first, first
    top, bottom = core[0], core[-1]
    while top > first and _belongs(lines[top - 1], lines[top], x):
        top -= 1
    while bottom + 1 < end and _belongs(lines[bottom + 1], lines[bottom], x):
        bottom += 1
    return top, bottom + 1


def _belongs(line: Line, neighbour: Line, x: float) -> bool:
    if line.x0 < x < line.x1 or line.x0 >= x:
        return abs(line.base - neighbour.base) < 2.5 * line.size
    return abs(line.base - neighbour.base) < 5 * line.size or len(line.text) > 25


def _independent(lines: list[Line], x: float, narrowest: float) -> bool:
    """Whether the two sides are separate columns, rather than the cells of the same rows."""
    left = [side for line in lines if (side := [p for p in line.phrases if p.x0 < x])]
    right = [side for line in lines if (side := [p for p in line.phrases if p.x0 >= x])]
    if not left or not right:
        return False
    widths = [max(s[-1].x1 for s in side) - min(s[0].x0 for s in side) for side in (left, right)]
    if min(widths) < narrowest:
        return False
    if len(lines) > 7 and _meet_as_prose(left, right, x):
        return True
    left_prose, right_prose = _is_prose(left, widths[0]), _is_prose(right, widths[1])
    left_table, right_table = _is_table(left), _is_table(right)
    shared = (len(left) + len(right) - len(lines)) / min(len(left), len(right))
    if left_prose and right_prose:
        return min(widths) > 0.6 * max(widths) or shared < 0.5
    if left_table and right_table:
        return shared < 0.7 or _same_headings(lines, x)
    if (left_prose and right_table) or (left_table and right_prose):
        return min(widths) > 0.6 * max(widths) or shared < 0.8
    if left_prose or right_prose:
        rows = sum(any(p.is_value for p in side) for side in right) / len(right)
        balanced = min(widths) > 0.75 * max(widths)
        return rows < 0.3 and (shared < 0.5 or (balanced and len(lines) > 12))
    return False


def _meet_as_prose(left: list[list[Phrase]], right: list[list[Phrase]], x: float) -> bool:
    """Whether the two columns next to the gutter are prose, on a page that has three or more."""
    after = [row[0] for row in right if row[0].x0 < x + 3 * row[0].size]
    if len(after) < 6:
        return False
    width = sorted(p.x1 for p in after)[len(after) * 3 // 4] - x
    before = [row[-1] for row in left if abs(x - row[-1].x0 - width) < 0.3 * width]
    return all(
        len(side) > 5
        and 3 * sum(p.text[0].islower() for p in side) > len(side)
        and _is_prose([[p] for p in side], width)
        for side in (before, after)
    )


def _is_prose(side: list[list[Phrase]], width: float) -> bool:
    full = [
        row[-1].x1 - row[0].x0 > 0.72 * width
        and sum(len(p.words) for p in row) >= PROSE_WORDS
        and not row[-1].is_value
        and (len(row) == 1 or all(b.x0 - a.x1 < 1.6 * a.size for a, b in pairwise(row)))
        for row in side
    ]
    runs_on = sum(
        is_full and below[0].text[0].islower()
        for is_full, below in zip(full, side[1:], strict=False)
    )
    caseless = not any(row[0].text.lower() != row[0].text.upper() for row in side)
    return sum(full) >= 3 and (runs_on >= 2 or caseless or sum(full) > max(5, 0.7 * len(side)))


def _is_table(side: list[list[Phrase]]) -> bool:
    rows = sum(len(row) > 1 and row[0].kind is Kind.TEXT and row[-1].is_value for row in side)
    return rows >= 2 or any(row[0].kind is Kind.BLOCK for row in side)


def _same_headings(lines: list[Line], x: float) -> bool:
    for line in lines[:4]:
        left = [p.text for p in line.phrases if p.x0 < x and not p.is_value]
        right = [p.text for p in line.phrases if p.x0 >= x and not p.is_value]
        if len(left) > 1 and len(left) == len(right) and left[1:] == right[1:]:
            return True
    return False
