"""Runs of lines whose words stand in columns: tables that have no figures to go by."""

import re
from itertools import pairwise

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase
from rnsr_pipeline.tables.find.columns import Columns
from rnsr_pipeline.tables.find.found import Features, Found, Placed, is_rule, phrases_of
from rnsr_pipeline.tables.find.line_shapes import is_evenly_spaced
from rnsr_pipeline.tables.find.lookalikes import likenesses
from rnsr_pipeline.tables.find.score import is_hopeless
from rnsr_pipeline.tables.find.titles import CAPTION, NOTE

WIDEST_GAP = 3.6  # between baselines, in type sizes
NARROWEST_GUTTER = 0.9
LEAST_ROWS = 3
LONGEST_CODE = 4  # characters
_MARKER = re.compile(r"\(?\w{1,2}[.)]|\(\w{1,4}\)|[^\w\s]|\d+(?:\.\d+)+\.?|o|\d{1,2}")


def has_cells(line: Line) -> bool:
    phrases = line.phrases
    if len(phrases) < 2 or any(p.kind in (Kind.BLOCK, Kind.RULE) for p in phrases):
        return False
    if CAPTION.match(phrases[0].text) or NOTE.match(phrases[0].text):
        return False
    return len(phrases) > 2 or not _MARKER.fullmatch(phrases[0].text)


def propose_words(lines: list[Line], start: int, drawing: Drawing) -> tuple[int, Found] | None:
    """The table of words that starts at a line, and where it ends."""
    if not has_cells(lines[start]):
        return None
    end, gutters = _extent(lines, start)
    lines = [line for line in lines[start:end] if not is_rule(line)]
    rows = [line for line in lines if len(line.phrases) > 1]
    if len(rows) < LEAST_ROWS:
        return None
    features = {"aligned_words": 1.0} | _signs(rows, gutters, drawing)
    if is_hopeless(features):
        return None
    columns = Columns(rows)
    columns.join_complements([], lines[0].size)
    starts = _row_starts(lines, columns[0].x1, drawing)
    if len(columns) < 2 or sum(starts) < LEAST_ROWS:
        return None
    headed = not any(phrase.is_value for phrase in rows[0].phrases)
    features |= likenesses(rows[headed:], rows[0].phrases * headed, [], drawing)
    return end, Found(_cells(lines, starts, columns), 1, phrases_of(lines), features)


def _cells(lines: list[Line], starts: list[bool], columns: Columns) -> list[Cell]:
    cells: list[Cell] = []
    edges = [index for index, start in enumerate(starts) if start]
    for row, (start, end) in enumerate(pairwise([*edges, len(lines)])):
        parts: dict[int, Placed] = {}
        for part in (part for line in lines[start:end] for part in columns.place(line)):
            if part.first in parts:
                parts[part.first].phrases += part.phrases
            else:
                parts[part.first] = part
        cells += [part.to_cell(row) for part in parts.values()]
    return cells


def _extent(lines: list[Line], start: int) -> tuple[int, list[list[float]]]:
    """Where the lines end that keep the first one's gutters clear, and what is left of those."""
    gutters = [[a.x1, b.x0] for a, b in pairwise(lines[start].phrases)]
    end = start + 1
    below = lines[start + 1 : start + 2]
    if below and below[0].phrases[1:] and below[0].phrases[0].x1 < lines[start].x0:
        gutters.insert(0, [below[0].phrases[0].x1, lines[start].x0])  # no heading over the labels
    for index in range(start + 1, len(lines)):
        line = lines[index]
        gap = (line.base - lines[index - 1].base) / line.size
        if gap > WIDEST_GAP and not is_evenly_spaced(lines[start : max(index + 1, start + 3)]):
            break
        if any(p.kind is Kind.BLOCK for p in line.phrases) or NOTE.match(line.phrases[0].text):
            break
        if line.phrases[0].kind is Kind.RULE:
            continue
        narrowed = [_narrow(gutter, line) for gutter in gutters]
        kept = [gutter for gutter in narrowed if gutter]
        if len(kept) < len(gutters) and (not kept or index > start + 1):
            break
        gutters = kept
        if len(line.phrases) > 1 or (end == index and gap < 1.4):
            end = index + 1
    return end, gutters


def _narrow(gutter: list[float], line: Line) -> list[float] | None:
    """The widest part of a gutter that a line leaves clear."""
    edges = [gutter[0]]
    for phrase in line.phrases:
        if phrase.overlap(*gutter) > 0:
            edges += [phrase.x0, phrase.x1]
    edges.append(gutter[1])
    low, high = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
    return [low, high] if high - low > NARROWEST_GUTTER * line.size else None


def _signs(rows: list[Line], gutters: list[list[float]], drawing: Drawing) -> Features:
    """Lists, address blocks, forms and signatures also stand in columns, but under no heading."""
    labelled = sum(any(_is_label(p) for p in row.phrases) for row in rows)
    cells = phrases_of(rows)
    running_on = sum(len(p.words) > 3 and p.text[0].islower() for p in cells)
    return {
        "labelled_lines": 3 * labelled > len(rows),
        "signatures": any("/s/" in p.text for p in cells),
        "columns_of_prose": 2 * running_on > len(cells),
        "too_few_full_rows": not _has_enough_rows(rows, gutters, drawing),
    }


def _has_enough_rows(rows: list[Line], gutters: list[list[float]], drawing: Drawing) -> bool:
    """The plainer a header is, the more rows it takes to show that it is one."""
    firsts = [row.phrases[0] for row in rows]
    listed = 2 * sum(bool(_MARKER.fullmatch(first.text)) for first in firsts) > len(rows)
    head = rows[0]
    bold = all(p.bold for p in head.phrases) and not all(row.phrases[-1].bold for row in rows)
    bands = [(head.base, rows[min(2, len(rows) - 1)].middle)]
    ruled = any(
        all(lines.crossing(low, high, p.centre) for p in head.phrases)
        for low, high in bands
        for lines in (drawing.horizontal, drawing.shade_edges)
    )
    full = sum(len(row.phrases) > len(gutters) for row in rows)
    if ruled or (bold and len(gutters) > 1):
        return full >= 2
    if bold:
        return full > LEAST_ROWS + 2 and not listed
    return len(gutters) > 1 + listed and full > LEAST_ROWS and full > 0.7 * len(rows)


def _is_label(phrase: Phrase) -> bool:
    return phrase.text[-1] == ":" or phrase.text[0] == ":"


def _is_codes(line: Line) -> bool:
    """Cells of one short word each, which have no need to wrap."""
    return len(line.phrases) > 2 and all(len(p.text) <= LONGEST_CODE for p in line.phrases)


def _row_starts(lines: list[Line], first_column_end: float, drawing: Drawing) -> list[bool]:
    """Which lines of a table of words begin a row."""
    gaps = [b.base - a.base for a, b in pairwise(lines)]
    parted = [
        any(
            rules.crossing(a.base, b.middle, b.x0 + 1)
            for rules in (drawing.horizontal, drawing.shade_edges)
        )
        for a, b in pairwise(lines)
    ]
    starts = [True]
    for (above, line), gap, is_parted in zip(pairwise(lines), gaps, parted, strict=True):
        has_stub = line.x0 < first_column_end or (_is_codes(above) and _is_codes(line))
        if is_parted or gap > 1.25 * min(gaps) + 0.5:
            starts.append(has_stub or is_parted)
        else:
            carries_on = line.phrases[0].text[0].islower() or len(line.phrases) == 1
            starts.append(has_stub and not carries_on and sum(parted) < max(2, len(gaps) / 4))
    return starts
