"""Lines to rows: a wrapped label or cell joins the row that it belongs to."""

import re
from collections import Counter
from itertools import pairwise

from rnsr_pipeline.model.geometry import Drawing, Kind, Phrase
from rnsr_pipeline.tables.find.found import Placed
from rnsr_query.values.numbers import read_figure

LOOSEST_WRAP = 1.55  # between baselines, in type sizes
_UNFINISHED = re.compile(
    r"(?:[,(&/–-]|\b(?:and|or|of|to|for|in|on|the|by|from|at|with|net|per|a|an|und|de|et))$"
)

Row = list[Placed]


def lines_to_rows(
    lines: list[Row], drawing: Drawing, anchors: list[bool] | None = None
) -> list[Row]:
    """`anchors` marks the lines that are certainly rows of their own: those with figures."""
    if anchors is None:
        anchors = [any(part.phrases[0].is_value for part in line) for line in lines]
    lines, anchors = _level(lines, anchors)
    if all(anchors):
        return [_merge([line], set(), None) for line in lines]
    numeric = _numeric_columns(lines)
    stub_end = max((line[0].phrases[0].x1 for line in lines if line[0].first == 0), default=0.0)
    is_records = _wraps_downwards(lines, anchors, numeric)
    joins = [
        _wraps(upper, lower, anchors[i], anchors[i + 1], stub_end, drawing)
        for i, (upper, lower) in enumerate(pairwise(lines))
    ]
    groups: list[list[Row]] = []
    start = 0
    for index in [*(i for i, anchor in enumerate(anchors) if anchor), len(lines)]:
        # Lines start..index-1 lie between two anchors, and go up, down or stand alone.
        up = start
        if groups:
            while up < index and (
                joins[up - 1] > 0 or (is_records and _trails(lines[up - 1], lines[up], drawing))
            ):
                up += 1
        down = index
        while index < len(lines) and down > start and joins[down - 1] > 0:
            down -= 1
        if down < up:
            down = up = min(
                range(down, up + 1), key=lambda cut: (joins[cut - 1], -cut * is_records)
            )
        if groups:
            groups[-1] += lines[start:up]
        for i in range(up, down):
            if i > up and joins[i - 1] > 0:
                groups[-1].append(lines[i])
            else:
                groups.append([lines[i]])
        if index < len(lines):
            groups.append(lines[down : index + 1])
        start = index + 1
    letters: Counter[int] = Counter()
    for part in (part for line in lines for part in line if part.first not in numeric):
        letters[part.first] += sum(map(str.isalpha, part.phrases[0].text))
    description = max(letters, key=letters.__getitem__, default=None)
    return [_merge(group, numeric, description) for group in groups]


def _level(lines: list[Row], anchors: list[bool]) -> tuple[list[Row], list[bool]]:
    """Join figures that are set a little above or below the rest of their row."""
    joined, anchored = lines[:1], anchors[:1]
    for line, anchor in zip(lines[1:], anchors[1:], strict=True):
        a, b = joined[-1][0].phrases[0], line[0].phrases[0]
        close = anchor and anchored[-1] and b.base - a.base < 0.75 * b.size
        if close and not any(x.meets(y) for x in joined[-1] for y in line):
            joined[-1] = sorted(joined[-1] + line, key=lambda part: part.first)
        else:
            joined.append(line)
            anchored.append(anchor)
    return joined, anchored


def _numeric_columns(lines: list[Row]) -> set[int]:
    parts = [part for line in lines if line[-1].phrases[0].is_value for part in line]
    cells = Counter(part.first for part in parts)
    figures = Counter(
        p.first for p in parts if p.phrases[0].is_value or read_figure(p.phrases[0].text)
    )
    return {column for column, count in figures.items() if 2 * count > cells[column]}


def _wraps_downwards(lines: list[Row], anchors: list[bool], numeric: set[int]) -> bool:
    """Whether rows are records whose cells start level with their figures and wrap below."""
    texts = Counter(
        part.first
        for line, anchor in zip(lines, anchors, strict=True)
        for part in line
        if anchor and part.first not in numeric
    )
    if any(column > 0 and 2 * count > sum(anchors) for column, count in texts.items()):
        return True
    # A first row that opens with its figures, and lines that are nearer to the row above.
    nearer_above = [
        b[0].phrases[0].base - a[0].phrases[0].base
        < c[0].phrases[0].base - b[0].phrases[0].base - 1.5
        for a, b, c, here, below in zip(
            lines, lines[1:], lines[2:], anchors[1:], anchors[2:], strict=False
        )
        if below and not here
    ]
    return anchors[0] and bool(nearer_above) and all(nearer_above)


def _trails(upper: Row, lower: Row, drawing: Drawing) -> bool:
    a, b = upper[0].phrases[0], lower[0].phrases[0]
    if len(lower) == 1 and lower[0].first == 0 and (b.bold or b.base - a.base > 1.6 * b.size):
        return False
    if drawing.shade_edges.crossing(a.base, b.base - 0.5 * b.size, b.x0 + 1):
        return False
    rule = drawing.horizontal.crossing(a.base + 0.3 * a.size, b.base - 0.5 * b.size, b.x0 + 1)
    return rule is None or rule.end - rule.start < 25 * b.size


def _wraps(
    upper: Row,
    lower: Row,
    upper_anchor: bool,
    lower_anchor: bool,
    stub_end: float,
    drawing: Drawing,
) -> float:
    """How strongly the lower line continues the upper; zero or less if it does not."""
    if upper_anchor and lower_anchor:
        return 0
    a, b = upper[0].phrases[0], lower[0].phrases[0]
    gap = (b.base - a.base) / max(a.size, b.size)
    if gap < 0.85:
        return 9  # the figures are centred between two lines of their label
    if gap > LOOSEST_WRAP or _parted(a, b, drawing):
        return 0
    if upper[0].first > 0 or lower[0].first > 0:
        shares_column = any(
            x.meets(y) and y.phrases[0].kind is Kind.TEXT for x in upper for y in lower
        )
        label_only = len(upper) == 1 and upper[0].first == 0
        return 3 - gap if shares_column or (label_only and lower_anchor) else 0
    if a.text.endswith(":") or (a.bold != b.bold and not b.text[0].islower()):
        return 0
    if len(lower) > 1 and len(upper) > 1 and not b.text[0].islower():
        return 0
    unfinished = bool(_UNFINISHED.search(a.text)) and not (upper_anchor and a.text.endswith("net"))
    unfinished |= a.text.count("(") > a.text.count(")")
    score = 2.0 * b.text[0].islower() + 2.0 * unfinished
    no_room = a.x1 + (b.words[0].x1 - b.x0) + 0.3 * a.size > stub_end
    if upper_anchor:
        score += b.text[0] == "(" and b.text[-1] == ")"
    elif no_room and len(a.words) > 2 and b.x0 > a.x0 - 1 and a.kind is Kind.TEXT:
        score += 1
    return score and score + (LOOSEST_WRAP - gap) * 4


def _parted(a: Phrase, b: Phrase, drawing: Drawing) -> bool:
    low, high, x = a.base, b.base - 0.5 * b.size, b.x0 + 1
    return bool(
        drawing.horizontal.crossing(low, high, x) or drawing.shade_edges.crossing(low, high, x)
    )


def _merge(lines: list[Row], numeric: set[int], description: int | None) -> Row:
    """One row from its lines. A remark under a column of figures joins the description."""
    cells: dict[int, Placed] = {}
    main = max(lines, key=lambda line: (line[-1].phrases[0].is_value, line[-1].first, len(line)))
    taken = {part.first for part in main}
    for line in lines:
        for part in line:
            column = part.first
            fills_hole = column not in taken and len(line) == 1 and part.phrases[0].is_value
            if (
                line is not main
                and column in numeric
                and description is not None
                and not fills_hole
            ):
                column = description
            if column in cells:
                cells[column].phrases += part.phrases
            else:
                cells[column] = Placed(list(part.phrases), column, column + part.last - part.first)
    return [cells[column] for column in sorted(cells)]
