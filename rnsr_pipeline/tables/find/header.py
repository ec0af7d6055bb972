"""Which of the lines above a body are its header."""

import re

from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase, Ruling
from rnsr_pipeline.tables.find.columns import Columns
from rnsr_pipeline.tables.find.line_shapes import EVEN_PITCH, is_evenly_spaced, is_spaced_prose
from rnsr_pipeline.tables.find.titles import CAPTION
from rnsr_query.values.dates import YEAR

# In type sizes.
WIDEST_GAP_TO_BODY = 4.2
WIDEST_GAP_IN_HEADER = 2.4
MOST_SECTION_LINES = 5
MOST_HEADER_LINES = 10

PERIOD = re.compile(rf"\b{YEAR}\b|(?i:\bended\b|\bas of\b|[a-z] \d\d?,$)")
_AMOUNT = re.compile(r"\d[.,]\d\d")


def header_extent(
    lines: list[Line], floor: int, start: int, columns: Columns, drawing: Drawing
) -> tuple[int, int]:
    """The range of lines that head a body. Lines from its end to `start` label the first rows."""
    stub = columns[0]
    headless = stub.numeric or len(columns) == 1
    edge = stub.x0 - 1 if headless else min(stub.x1, columns[1].x0)
    end = start
    pitch = lines[start : start + 3]
    reach = WIDEST_GAP_TO_BODY
    if is_evenly_spaced(pitch):  # a header is as far from its rows as they are from each other
        reach = max(reach, EVEN_PITCH * (pitch[1].base - pitch[0].base) / pitch[0].size)
    while end > floor and start - end < MOST_SECTION_LINES:
        line = lines[end - 1]
        if not _is_near(line, lines[end], reach) or CAPTION.match(line.text):
            return start, start
        if line.phrases[0].kind is Kind.RULE or _is_label(line, columns, edge):
            end -= 1
        elif (
            len(line.phrases) == 1
            and line.x0 < stub.x0 + line.size
            and _is_headed(lines[max(floor, end - 4) : end - 1], columns)
        ):
            end -= 1  # a remark between the header and the first row
        elif end - floor > 1 and _opens_section(lines[end - 2], line, columns, drawing):
            end -= 1
        else:
            break
    top = end
    while top > floor and end - top < MOST_HEADER_LINES:
        line = lines[top - 1]
        limit = WIDEST_GAP_IN_HEADER if top < end else reach
        if not _is_near(line, lines[top], limit):
            break
        if not _heads(line, lines[top:end], columns, edge, drawing):
            break
        top -= 1
    # Labels at the top are a title, unless they wrap into the heading of the first column.
    first = top
    while first < end and (
        lines[first].phrases[0].kind is Kind.RULE or _is_label(lines[first], columns, edge)
    ):
        first += 1
    while top < first < end and _wraps_into_line(lines[first - 1], lines[first], edge):
        first -= 1
    top = first
    return (top, end) if top < end else (start, start)


def _is_headed(lines: list[Line], columns: Columns) -> bool:
    return any(
        len(line.phrases) >= max(3, len(columns) - 2)
        and not any(phrase.is_value for phrase in line.phrases)
        and not is_spaced_prose(line)
        for line in lines
    )


def _opens_section(above: Line, line: Line, columns: Columns, drawing: Drawing) -> bool:
    """A label in any column of words, under the rule that closes a header."""
    return (
        len(line.phrases) == 1
        and any(abs(line.x0 - c.x0) < 2 * line.size for c in columns.all[1:] if not c.numeric)
        and _is_headed([above], columns)
        and _closed(above, [line], columns, drawing, 1)
    )


def _is_near(upper: Line, lower: Line, limit: float) -> bool:
    return lower.base - upper.base < limit * max(upper.size, lower.size)


def _is_label(line: Line, columns: Columns, edge: float) -> bool:
    second = columns[min(1, len(columns) - 1)]
    fits = line.x1 < second.x1 and line.phrases[0].kind is not Kind.BLOCK
    return len(line.phrases) == 1 and line.x0 < edge - line.size and fits


def _wraps_into_line(line: Line, below: Line, edge: float) -> bool:
    alike = line.phrases[0].bold == below.phrases[0].bold and line.size == below.size
    is_text = line.phrases[0].kind is not Kind.RULE and not line.text.endswith(":")
    return is_text and alike and below.x0 < edge and _is_near(line, below, 1.3)


def _heads(line: Line, below: list[Line], columns: Columns, edge: float, drawing: Drawing) -> bool:
    phrases = line.phrases
    if phrases[0].kind is Kind.RULE:
        return True
    if any(p.kind is Kind.BLOCK for p in phrases) or CAPTION.match(phrases[0].text):
        return False
    if line.x0 > columns[-1].x1 + 2 * line.size or any(p.text[0] == ":" for p in phrases):
        return False
    if below and line.size > (1.6 if phrases[1:] else 1.25) * max(other.size for other in below):
        return False
    first = phrases[0]
    if len(phrases) < 3 and phrases[-1].kind is Kind.FIGURE and _AMOUNT.search(phrases[-1].text):
        return False
    if len(phrases) > 1:
        reach = columns.overlapped(first.x0, first.x1)
        is_sentence = first.x0 < edge and reach[1] > 1 and len(first.words) > 8
        is_sentence |= len(phrases) > len(columns) + 1 and is_spaced_prose(line)
        return not is_sentence and not (below and _closed(line, below, columns, drawing, 2))
    if first.x0 < edge - line.size:
        if _is_label(line, columns, edge):
            ends_text = first.text.endswith(".") and first.text[0].islower()
            return bool(below) and not (ends_text or _closed(line, below, columns, drawing, 1))
        if len(columns.split(first)) > 1:
            return True
        indented = first.x0 > columns[0].x0 + 0.4 * (edge - columns[0].x0)
        centred = abs(first.centre - (columns[0].x0 + columns[-1].x1) / 2) < 3 * line.size
        if not indented or (centred and not underline(first, line, below, drawing)):
            return False
    if not below:
        return True
    centred = abs(first.centre - (columns[0].x0 + columns[-1].x1) / 2) < 1.5 * line.size
    rule = underline(first, line, below, drawing)
    if rule and rule.start > columns[0].x0 + 2 * line.size:
        return True
    if rule or centred:
        over_values = abs(first.centre - (edge + columns[-1].x1) / 2) < 3 * line.size
        has_top = drawing.horizontal.crossing(line.base - 2 * line.size, line.middle, first.centre)
        return bool(PERIOD.search(first.text) and not centred) or (over_values and bool(has_top))
    return not first.text.endswith((".", ":")) or len(first.words) < 4


def _closed(line: Line, below: list[Line], columns: Columns, drawing: Drawing, least: int) -> bool:
    """Whether a rule across the whole table parts a line from the header under it."""
    rule = drawing.horizontal.crossing(line.base, below[0].middle, columns[0].x0 + line.size)
    if rule is None or rule.end < columns[-1].x0:
        return False
    has_top = drawing.horizontal.crossing(line.base - 4 * line.size, line.middle, line.x1 - 1)
    return least == 1 or not (has_top or line.x0 > columns[0].x1)


def underline(phrase: Phrase, line: Line, below: list[Line], drawing: Drawing) -> Ruling | None:
    under = [p for other in below for p in other.phrases if p.overlap(phrase.x0, phrase.x1) > 0]
    limit = min([line.base + 1.3 * line.size] + [p.base - 0.4 * p.size for p in under])
    return drawing.horizontal.crossing(line.base, limit, phrase.centre)
