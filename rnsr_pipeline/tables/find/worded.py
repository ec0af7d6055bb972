"""Runs of lines whose words stand in columns: tables that have no figures to go by."""

import re
from itertools import pairwise

from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase
from rnsr_pipeline.tables.find.titles import CAPTION, NOTE

WIDEST_GAP = 3.6  # between baselines, in type sizes
NARROWEST_GUTTER = 0.9
LEAST_ROWS = 3
_MARKER = re.compile(r"\(?\w{1,2}[.)]|\(\w{1,4}\)|[^\w\s]|\d+(?:\.\d+)+\.?|o|\d{1,2}")


def has_cells(line: Line) -> bool:
    phrases = line.phrases
    if len(phrases) < 2 or any(p.kind in (Kind.BLOCK, Kind.RULE) for p in phrases):
        return False
    if CAPTION.match(phrases[0].text) or NOTE.match(phrases[0].text):
        return False
    return len(phrases) > 2 or not _MARKER.fullmatch(phrases[0].text)


def worded_extent(lines: list[Line], start: int, limit: int, drawing: Drawing) -> int | None:
    """Where a table of words that starts at a line ends, if one does start there."""
    gutters = [[a.x1, b.x0] for a, b in pairwise(lines[start].phrases)]
    end = start + 1
    below = lines[start + 1 : min(limit, start + 2)]
    if below and below[0].phrases[1:] and below[0].phrases[0].x1 < lines[start].x0:
        gutters.insert(0, [below[0].phrases[0].x1, lines[start].x0])  # no heading over the labels
    for index in range(start + 1, limit):
        line = lines[index]
        gap = (line.base - lines[index - 1].base) / line.size
        if gap > WIDEST_GAP or line.phrases[0].kind is Kind.BLOCK or NOTE.match(line.text):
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
    rows = [line for line in lines[start:end] if len(line.phrases) > 1]
    return end if _is_table(rows, gutters, drawing) else None


def _narrow(gutter: list[float], line: Line) -> list[float] | None:
    """The widest part of a gutter that a line leaves clear."""
    edges = [gutter[0]]
    for phrase in line.phrases:
        if phrase.overlap(*gutter) > 0:
            edges += [phrase.x0, phrase.x1]
    edges.append(gutter[1])
    low, high = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
    return [low, high] if high - low > NARROWEST_GUTTER * line.size else None


def _is_table(rows: list[Line], gutters: list[list[float]], drawing: Drawing) -> bool:
    """Lists, address blocks, forms and signatures also stand in columns, but under no heading."""
    if len(rows) < LEAST_ROWS:
        return False
    firsts = [row.phrases[0] for row in rows]
    labelled = sum(any(_is_label(p) for p in row.phrases) for row in rows)
    if 3 * labelled > len(rows) or any("/s/" in row.text for row in rows):
        return False
    cells = [phrase for row in rows for phrase in row.phrases]
    if 2 * sum(len(p.words) > 3 and p.text[0].islower() for p in cells) > len(cells):
        return False  # columns of prose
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


def row_starts(lines: list[Line], first_column_end: float, drawing: Drawing) -> list[bool]:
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
    for line, gap, is_parted in zip(lines[1:], gaps, parted, strict=True):
        has_stub = line.x0 < first_column_end
        if is_parted or gap > 1.25 * min(gaps) + 0.5:
            starts.append(has_stub or is_parted)
        else:
            carries_on = line.phrases[0].text[0].islower() or len(line.phrases) == 1
            starts.append(has_stub and not carries_on and sum(parted) < max(2, len(gaps) / 4))
    return starts
