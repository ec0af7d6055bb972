"""Tables whose cells are boxed by rulings."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from rnsr_pipeline.layout.phrases import words_to_lines
from rnsr_pipeline.model.document import Box, Cell
from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase, Ruling, Rulings, Word
from rnsr_pipeline.tables.find.found import Features, Found, Placed, phrases_of
from rnsr_pipeline.tables.find.header_rows import count_header_rows
from rnsr_pipeline.tables.find.rows import lines_to_rows
from rnsr_pipeline.tables.find.score import is_hopeless
from rnsr_pipeline.tables.find.titles import CAPTION, NOTE

TOUCH = 3.0  # rulings this close meet
SAME_EDGE = 4.0  # and parallel ones this close are one edge, such as a double rule
SHORTEST_WALL = 5.0
MOST_BOXES = 20_000  # more is graph paper
MOST_CURVES = 3  # more in a frame make it a chart's
WIDEST_GAP_UNDER_HEADER = 24.0  # a blank line or so
LEAST_FILLED = 0.3  # of the boxes; a chart's gridlines hold less text
FORM_LINES = 6  # more than any heading has
COLUMNS_UNDER_A_FORM = 3  # for each of its boxes, on average
_CODE = re.compile(r"\d+-\d{4,}")


class _Frame(Struct):
    horizontal: list[Ruling]
    vertical: list[Ruling]


class _Box(Struct, eq=False):
    top: int
    left: int
    bottom: int
    right: int
    words: list[Word] = []
    lines: list[Line] = []


def propose_ruled(words: list[Word], drawing: Drawing) -> Iterator[Found]:
    """A candidate for each frame, from the smallest up. No two of them share a word."""
    edged = [(frame, *_edges(frame)) for frame in _with_headers(_rulings_to_frames(drawing), words)]
    edged.sort(key=lambda f: (f[1][-1] - f[1][0]) * (f[2][-1] - f[2][0]))
    extents = [(xs[0], ys[0], xs[-1], ys[-1]) for _, xs, ys in edged]
    for frame, xs, ys in edged:
        if len(xs) < 3 or len(ys) < 3 or len(xs) * len(ys) > MOST_BOXES:
            continue
        framed = _fill(_edges_to_boxes(frame, xs, ys), words, xs, ys)
        form = _form_at_top(framed, len(xs) - 1)
        boxes = _without_caption(framed[len(form) :], len(xs) - 1)
        filled = [box for box in boxes if box.lines]
        if sum(count > 1 for count in Counter(box.top for box in filled).values()) < 2:
            continue
        curves = sum(xs[0] <= a[0] <= xs[-1] and ys[0] <= a[1] <= ys[-1] for a in drawing.art)
        features = {"rulings": 1.0, "curves_in_frame": curves > MOST_CURVES} | _signs(filled)
        if is_hopeless(features):
            continue
        cells = _boxes_to_cells(boxes, drawing)
        header_rows = count_header_rows(cells)
        features["rows_go_on_outside"] = _rows_go_on(boxes, words, extents, xs)
        features["header_outside"] = not header_rows and _has_figure_columns(boxes)
        if not is_hopeless(features):
            phrases = phrases_of(line for box in filled for line in box.lines)
            yield Found(cells, header_rows, phrases, features, frame_width=xs[-1] - xs[0])
            for own in (phrases_of(box.lines) for box in form if box.lines):
                yield Found([Placed(own, 0, 0).to_cell(0)], 0, own, {"boxed_form": 1.0})
            taken = {id(word) for box in boxes + form for word in box.words}
            words = [word for word in words if id(word) not in taken]


def _with_headers(frames: list[_Frame], words: list[Word]) -> list[_Frame]:
    """Join a boxed row of headings to the frame just under it, whose columns they stand in."""
    joined: list[_Frame] = []
    above: tuple[list[float], list[float]] | None = None
    for frame in sorted(frames, key=lambda frame: min(rule.at for rule in frame.horizontal)):
        xs, ys = _edges(frame)
        if (
            above
            and len(above[1]) == 2 < len(xs)
            and 0 < ys[0] - above[1][-1] < WIDEST_GAP_UNDER_HEADER
            and max(abs(xs[end] - above[0][end]) for end in (0, -1)) < SAME_EDGE
            and (len(above[0]) == 2 or len(above[0]) == len(xs))
            and all(any(abs(a - b) < SAME_EDGE for b in xs) for a in above[0])
            and _heads(above[1], xs, words)
        ):
            joined[-1].vertical += [Ruling(x, *above[1]) for x in xs]
            joined[-1].horizontal += frame.horizontal
            joined[-1].vertical += frame.vertical
        else:
            joined.append(frame)
        above = xs, ys
    return joined


def _heads(ys: list[float], xs: list[float], words: list[Word]) -> bool:
    """Whether most columns have words over them, and no word lies across two."""
    inside = [word for word in words if ys[0] < word.base < ys[-1] and xs[0] < word.x0 < xs[-1]]
    spans = {(bisect_right(xs, w.x0 + 2), bisect_right(xs, w.x1 - 2)) for w in inside}
    return 2 * len(spans) > len(xs) and all(last <= first for first, last in spans)


def _rulings_to_frames(drawing: Drawing) -> list[_Frame]:
    """Groups of rulings that touch each other."""
    frames: dict[int, _Frame] = {}  # by the id of each horizontal ruling in it
    for wall in drawing.vertical.all:
        if wall.end - wall.start < SHORTEST_WALL:
            continue
        frame = _Frame([], [wall])
        for rule in drawing.horizontal.between(wall.start - TOUCH, wall.end + TOUCH):
            if not rule.start - TOUCH <= wall.at <= rule.end + TOUCH:
                continue
            other = frames.get(id(rule)) or _Frame([rule], [])
            if other is not frame:
                if len(other.horizontal) > len(frame.horizontal):
                    frame, other = other, frame
                frame.horizontal += other.horizontal
                frame.vertical += other.vertical
                frames.update((id(member), frame) for member in other.horizontal)
    return list({id(frame): frame for frame in frames.values()}.values())


def _edges(frame: _Frame) -> tuple[list[float], list[float]]:
    def along(across: list[Ruling], lengthwise: list[Ruling]) -> list[float]:
        ends = [min(r.start for r in lengthwise), max(r.end for r in lengthwise)]
        edges: list[float] = []
        for position in sorted([ruling.at for ruling in across] + ends):
            if not edges or position - edges[-1] > SAME_EDGE:
                edges.append(position)
        return edges

    return along(frame.vertical, frame.horizontal), along(frame.horizontal, frame.vertical)


def _edges_to_boxes(frame: _Frame, xs: list[float], ys: list[float]) -> list[list[_Box]]:
    """The box at each position of the grid. A box takes every position that no ruling cuts off."""
    walls, rules = Rulings(frame.vertical), Rulings(frame.horizontal)
    grid: list[list[_Box]] = []
    for row, (top, bottom) in enumerate(pairwise(ys)):
        middle = (top + bottom) / 2
        cuts = [
            col
            for col in range(1, len(xs) - 1)
            if walls.crossing(xs[col] - 1.5, xs[col] + SAME_EDGE, middle)
        ]
        boxes: list[_Box] = []
        for left, end in pairwise([0, *cuts, len(xs) - 1]):
            above = grid[-1][left] if grid else None
            centre = (xs[left] + xs[end]) / 2
            open_above = not rules.crossing(top - 1.5, top + SAME_EDGE, centre)
            if above and open_above and (above.left, above.right) == (left, end - 1):
                above.bottom = row
                boxes += [above] * (end - left)
            else:
                boxes += [_Box(row, left, row, end - 1)] * (end - left)
        grid.append(boxes)
    return grid


def _fill(
    grid: list[list[_Box]], words: list[Word], xs: list[float], ys: list[float]
) -> list[_Box]:
    for word in words:
        x, y = (word.x0 + word.x1) / 2, word.base - 0.3 * word.size
        if ys[0] < y < ys[-1] and xs[0] < x < xs[-1]:
            grid[bisect_right(ys, y) - 1][bisect_right(xs, x) - 1].words.append(word)
    boxes = list(dict.fromkeys(box for row in grid for box in row))
    for box in (box for box in boxes if box.words):
        lines = words_to_lines(box.words)
        box.lines = [line for line in lines if line.phrases[0].kind is not Kind.RULE]
        if len(box.lines) < len(lines):
            box.words = [w for line in box.lines for p in line.phrases for w in p.words]
    return boxes


def _without_caption(boxes: list[_Box], width: int) -> list[_Box]:
    """Leave out a caption or notes that are boxed together with the table."""

    def is_outside(box: _Box) -> bool:
        text = " ".join(line.text for line in box.lines)
        return not text or len(text) > 70 or bool(CAPTION.match(text) or NOTE.match(text))

    boxes = list(boxes)
    for end in (0, -1):
        while boxes:
            row = [box for box in boxes if box.top == boxes[end].top]
            filled = [box for box in row if box.words]
            wide = len(filled) == 1 and filled[0].right - filled[0].left + 1 >= max(2, width - 2)
            if not ((wide and is_outside(filled[0])) or (not filled and len(row) == 1)):
                break
            boxes = [box for box in boxes if box not in row]
    return boxes


def _form_at_top(boxes: list[_Box], width: int) -> list[_Box]:
    """A few wide boxes of labels and values: a letterhead that is framed with its table."""
    row = [box for box in boxes if box.top == 0]
    has_pairs = any(sum(len(n.phrases) > 1 for n in box.lines) >= FORM_LINES for box in row)
    return row if has_pairs and COLUMNS_UNDER_A_FORM * len(row) <= width else []


def _signs(filled: list[_Box]) -> Features:
    """Signs that the rulings are not those of a table's cells."""
    rows, cols = {box.top for box in filled}, {box.left for box in filled}
    # Several figures on a line in one box: the rulings do not part all the columns.
    lines = [line for box in filled for line in box.lines]
    with_figures = [line for line in lines if any(p.kind is Kind.FIGURE for p in line.phrases)]
    crowded = [line for line in with_figures if line.phrases[1:] and line.phrases[-1].is_value]
    only_headings = (
        len(rows) < 4
        and not with_figures
        and any(line.phrases[1:] and line.phrases[-1].kind is Kind.PERIOD for line in lines)
    )
    tall = [box for box in filled if box.bottom > box.top]
    return {
        "mostly_empty_boxes": len(filled) < LEAST_FILLED * len(rows) * len(cols),
        "rows_not_ruled": any(_labels_several_rows(box, filled) for box in tall),
        "columns_not_ruled": len(crowded) >= max(2, 0.2 * len(with_figures)),
        "only_headings": only_headings,
    }


def _labels_several_rows(tall: _Box, boxes: list[_Box]) -> bool:
    """Whether a tall box has a line of its own beside each row of figures that it spans."""
    beside = [box for box in boxes if tall.top <= box.top <= tall.bottom and box is not tall]
    bases = {round(n.base) for box in beside for n in box.lines if n.phrases[-1].is_value}
    level = sum(any(abs(line.base - base) < 2 for line in tall.lines) for base in bases)
    return level > max(3, 0.6 * len(bases))


def _has_figure_columns(boxes: list[_Box]) -> bool:
    columns = Counter(box.left for box in boxes if box.lines and box.lines[0].phrases[-1].is_value)
    return sum(count > 1 for count in columns.values()) > 1


def _rows_go_on(boxes: list[_Box], words: list[Word], frames: list[Box], xs: list[float]) -> bool:
    """Whether the rows have labels or figures beside the frame, so that it is only part."""
    first_column = min(box.left for box in boxes if box.lines)
    stubs = [line for box in boxes if box.left == first_column for line in box.lines]
    bases = sorted({line.base for box in boxes for line in box.lines if line.phrases[-1].is_value})
    beside = [
        word
        for word in words
        if not xs[0] < word.x0 < xs[-1]
        and bisect_left(bases, word.base - 1) < bisect_right(bases, word.base + 1)
        and not any(a < word.x0 < c and b < word.base < d for a, b, c, d in frames)
    ]
    lines = words_to_lines(beside)
    if 2 * sum(line.phrases[0].is_value for line in stubs) > len(stubs):
        return 2 * len(lines) > len(bases)
    return 0 < 0.9 * len(bases) <= sum(line.phrases[-1].is_value for line in lines)


def _boxes_to_cells(boxes: list[_Box], drawing: Drawing) -> list[Cell]:
    filled = [box for box in boxes if box.lines]
    lefts = sorted({box.left for box in filled})
    bands: dict[int, list[_Box]] = defaultdict(list)
    for box in filled:
        bands[box.top].append(box)
    cells: list[Cell] = []
    first_rows: dict[int, int] = {}
    tall: list[tuple[Cell, _Box]] = []
    row = 0
    for top, band in sorted(bands.items()):
        first_rows[top] = row
        placed = {
            box: Placed(
                [phrase for line in box.lines for phrase in line.phrases],
                lefts.index(box.left),
                bisect_right(lefts, box.right) - 1,
            )
            for box in band
        }
        if _holds_several_rows(band):
            for parts in _split_band(list(placed.values()), drawing):
                cells += [part.to_cell(row) for part in parts]
                row += 1
        else:
            tall += [(part.to_cell(row), box) for box, part in placed.items()]
            row += 1
    tops = sorted(first_rows)
    for cell, box in tall:
        below = bisect_right(tops, box.bottom)
        cell.row_span = (first_rows[tops[below]] if below < len(tops) else row) - cell.row
    return cells + [cell for cell, _ in tall]


def _holds_several_rows(band: list[_Box]) -> bool:
    """Whether figures are stacked in the boxes between two rules."""
    if all(len(box.lines) == 1 for box in band):
        return False
    stacks = [sum(_is_quantity(line.phrases[-1]) for line in box.lines) for box in band]
    stacked = [n for n, box in zip(stacks, band, strict=True) if n > 1 and n > 0.6 * len(box.lines)]
    return bool(stacked) and 2 * len(stacked) >= sum(n > 0 for n in stacks)


def _is_quantity(phrase: Phrase) -> bool:
    """Unlike a code such as 1-0173, of which one cell may list several."""
    return phrase.is_value and not _CODE.fullmatch(phrase.text)


def _split_band(band: list[Placed], drawing: Drawing) -> list[list[Placed]]:
    lines: list[list[Placed]] = []
    pieces = [Placed([phrase], box.first, box.last) for box in band for phrase in box.phrases]
    for piece in sorted(pieces, key=lambda piece: piece.phrases[0].base):
        phrase = piece.phrases[0]
        if not lines or phrase.base - lines[-1][0].phrases[0].base > 0.4 * phrase.size:
            lines.append([])
        lines[-1].append(piece)
    for line in lines:
        line.sort(key=lambda piece: piece.phrases[0].x0)
    return lines_to_rows(lines, drawing)
