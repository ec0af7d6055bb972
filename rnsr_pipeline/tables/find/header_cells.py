"""The lines of a header to its cells, stacked and spanning."""

from itertools import pairwise

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.geometry import Drawing, Line, Phrase
from rnsr_pipeline.tables.find.columns import Columns
from rnsr_pipeline.tables.find.found import Placed
from rnsr_pipeline.tables.find.header import PERIOD, underline
from rnsr_query.values.scales import is_scale_note

OFF_CENTRE = 1.3  # in type sizes


def header_cells(lines: list[Line], columns: Columns, drawing: Drawing) -> tuple[list[Cell], int]:
    """The header's cells, and how many rows they make."""
    stacks: list[Placed] = []  # from the bottom up
    for index in reversed(range(len(lines))):
        line = lines[index]
        phrases = [part for phrase in line.phrases for part in columns.split(phrase)]
        line = Line(phrases, line.base, line.size)
        for part in _place(line, lines[index + 1 :], stacks, columns, drawing):
            under = next((stack for stack in reversed(stacks) if stack.meets(part)), None)
            if under and _same_cell(part, under, drawing):
                under.phrases[:0] = part.phrases
            else:
                stacks.append(part)
    levels: dict[Placed, int] = {}
    for stack in reversed(stacks):
        levels[stack] = 1 + max(
            (n for other, n in levels.items() if other.meets(stack)), default=-1
        )
    depth = 1 + max(levels.values(), default=-1)
    cells = []
    for stack, level in levels.items():
        end = min((n for o, n in levels.items() if n > level and o.meets(stack)), default=depth)
        # The heading of the labels goes on the line that it is printed on: the last.
        level = end - 1 if stack.last == 0 and end == depth else level
        cells.append(stack.to_cell(level, end - level))
    return cells, depth


def _same_cell(upper: Placed, lower: Placed, drawing: Drawing) -> bool:
    if (upper.first, upper.last) != (lower.first, lower.last):
        return False
    a, b = upper.phrases[-1], lower.phrases[0]
    if upper.first == upper.last:
        return True
    return not drawing.horizontal.crossing(a.base, b.base - 0.4 * b.size, a.centre)


def _place(
    line: Line, below: list[Line], stacks: list[Placed], columns: Columns, drawing: Drawing
) -> list[Placed]:
    placed = [Placed([phrase], *_own_columns(phrase, columns)) for phrase in line.phrases]
    unheaded = len(columns) - len(placed)
    clash = any(a.last >= b.first for a, b in pairwise(placed))
    if (
        clash
        and not below
        and (unheaded == 0 or (unheaded == 1 and line.x0 > columns[0].x0 + 2 * line.size))
    ):
        # One heading for each column, aligned otherwise than its figures.
        return [Placed([p], col, col) for col, p in enumerate(line.phrases, unheaded)]
    _settle(placed, columns)
    placed = _combine(placed)
    first_value = 0 if columns[0].numeric else 1
    for index, part in enumerate(placed):
        if part.last < first_value:
            continue
        low = max(first_value, placed[index - 1].last + 1 if index else 0)
        high = placed[index + 1].first - 1 if index + 1 < len(placed) else len(columns) - 1
        part.first = max(part.first, min(low, part.last))
        span = _ruled_span(part, line, below, columns, drawing) or _centred_span(
            part, low, high, stacks, columns, alone=sum(p.last >= first_value for p in placed) == 1
        )
        if span and max(low, span[0]) <= min(high, span[1]):
            part.first, part.last = max(low, span[0]), min(high, span[1])
    return placed


def _own_columns(phrase: Phrase, columns: Columns) -> tuple[int, int]:
    first, end = columns.overlapped(phrase.x0, phrase.x1)
    if first == end:
        nearest = columns.nearest(phrase)
        if nearest == 0 < first < len(columns) and not columns[0].numeric:
            nearest = 1 if phrase.x0 - columns[0].x1 > phrase.size else 0
        return nearest, nearest
    if first == 0 and not columns[0].numeric and phrase.x0 < columns[0].x0 + 2 * phrase.size:
        return 0, 0
    met = [
        index
        for index in range(first, end)
        if phrase.overlap(columns[index].x0, columns[index].x1)
        > 0.25 * min(columns[index].x1 - columns[index].x0, phrase.x1 - phrase.x0)
    ] or list(range(first, end))
    return met[0], met[-1]


def _settle(placed: list[Placed], columns: Columns) -> None:
    """Part neighbours that claim the same column, where one of them has another to go to."""
    for index in range(1, len(placed)):
        left, right = placed[index - 1], placed[index]
        if left.last < right.first:
            continue
        free_before = left.first > (placed[index - 2].last + 1 if index > 1 else 0)
        following = placed[index + 1].first if index + 1 < len(placed) else len(columns)
        if right.last > left.last:
            right.first = left.last + 1
        elif left.first < right.first:
            left.last = right.first - 1
        elif right.last + 1 < following and right.phrases[0].x0 > columns[right.last].x1:
            right.first = right.last = right.last + 1
        elif free_before and left.phrases[0].x1 < columns[left.first].x0:
            left.first = left.last = left.first - 1


def _combine(placed: list[Placed]) -> list[Placed]:
    combined = placed[:1]
    for part in placed[1:]:
        if part.first <= combined[-1].last:
            combined[-1].phrases += part.phrases
            combined[-1].last = max(combined[-1].last, part.last)
        else:
            combined.append(part)
    return combined


def _ruled_span(
    part: Placed, line: Line, below: list[Line], columns: Columns, drawing: Drawing
) -> tuple[int, int] | None:
    """The columns under a rule that underlines this heading alone."""
    phrase = part.phrases[0]
    rule = underline(phrase, line, below, drawing)
    if rule is None or sum(rule.start <= p.centre <= rule.end for p in line.phrases) > 1:
        return None
    if rule.start < columns[0].x0 + phrase.size and not below:
        return None
    covered = [
        index
        for index, column in enumerate(columns.all)
        if min(column.x1, rule.end) - max(column.x0, rule.start) > 0.5 * (column.x1 - column.x0)
    ]
    is_text_underline = rule.end - rule.start < phrase.x1 - phrase.x0 + 2
    return (covered[0], covered[-1]) if covered and not is_text_underline else None


def _centred_span(
    part: Placed, low: int, high: int, stacks: list[Placed], columns: Columns, alone: bool
) -> tuple[int, int] | None:
    """The widest run of free columns that a heading is centred over."""
    phrase = part.phrases[0]
    centre = (phrase.x0 + part.phrases[-1].x1) / 2
    if alone and phrase.text[0] + phrase.text[-1] == "()" and is_scale_note(phrase.text):
        return low, high
    under = next((stack for stack in reversed(stacks) if stack.meets(part)), None)
    is_period = bool(PERIOD.search(phrase.text))
    if under and _wraps_into(phrase, under, part):
        below_is_period = bool(PERIOD.search(under.phrases[-1].text))
        siblings = sum(low <= s.first and s.last <= high for s in stacks)
        repeats = sum(s.phrases[-1].text == under.phrases[-1].text for s in stacks) > 1
        groups = is_period and siblings > 1 and (alone or repeats or not below_is_period)
        if not groups or under.last > under.first:
            return under.first, under.last
    if under is None and not is_period and part.first == part.last:
        column = columns[part.first]
        if phrase.overlap(column.x0, column.x1) > 0:
            return None
    extents = [[column.x0, column.x1] for column in columns.all]
    for stack in stacks:
        if stack.first == stack.last:
            extent = extents[stack.first]
            extent[0] = min(extent[0], *(p.x0 for p in stack.phrases))
            extent[1] = max(extent[1], *(p.x1 for p in stack.phrases))
    fitting = [
        (first, last)
        for first in range(low, part.first + 1)
        for last in range(part.last, high + 1)
        if abs((extents[first][0] + extents[last][1]) / 2 - centre) < OFF_CENTRE * phrase.size
        and not any(s.first < first <= s.last or s.first <= last < s.last for s in stacks)
    ]
    if under is None and not alone:
        return min(fitting, key=lambda span: span[1] - span[0], default=None)
    widest = max(fitting, key=lambda span: span[1] - span[0], default=None)
    if alone and is_period and under and (widest is None or widest[0] == widest[1]):
        return low, high
    return widest


def _wraps_into(phrase: Phrase, under: Placed, part: Placed) -> bool:
    """Whether a phrase is the line before the heading under it, aligned as one cell's lines are."""
    below = under.phrases[0]
    if (
        part.first < under.first
        or part.last > under.last
        or below.base - phrase.base > 1.6 * below.size
    ):
        return False
    offsets = phrase.x0 - below.x0, phrase.x1 - below.x1, phrase.centre - below.centre
    return min(map(abs, offsets)) < 0.6 * phrase.size
