"""What a line looks like: a row of figures, a record, a heading or prose."""

import re
from itertools import pairwise

from rnsr_pipeline.model.geometry import Kind, Line, Phrase
from rnsr_pipeline.tables.find.header_rows import names_bands
from rnsr_query.values.numbers import read_figure

WIDEST_GAP_OF_EMPTY_ROWS = 20.0  # in type sizes, between baselines
EVEN_PITCH = 1.1  # the widest gap between rows of one height, over the narrowest
RECORD_CELLS = 4  # rows of so many aligned cells belong together even with notes between them

_MARKER = re.compile(r"\(?\w{1,2}[.)]|\([a-z]{1,4}\)|[^\w\s]")


def values_of(line: Line) -> list[Phrase]:
    """The figures of a row, without a first cell that merely numbers it."""
    phrases = line.phrases
    values = [phrase for phrase in phrases[1:] if phrase.is_value]
    if phrases[0].is_value and (
        not phrases[1:] or (phrases[1].is_value and not _numbers_row(line))
    ):
        values.insert(0, phrases[0])
    return values


def _numbers_row(line: Line) -> bool:
    first, second = line.phrases[:2]
    far = second.x0 - first.x1 > 1.5 * (line.x1 - second.x0) / max(1, len(line.phrases) - 2)
    return first.text.rstrip(".").isdigit() and len(first.text) <= 3 and far


def opens_body(line: Line) -> bool:
    phrases = line.phrases
    if len(phrases) < 2 or any(phrase.kind is Kind.BLOCK for phrase in phrases):
        return False
    values = [phrase for phrase in phrases[1:] if phrase.is_value]
    if not values or is_labelled_note(line) or is_spaced_prose(line):
        return False
    if all(_MARKER.fullmatch(value.text) or value.text == "(%)" for value in values):
        return len(values) == len(phrases) - 1 and phrases[0].kind is not Kind.FIGURE
    years = sum(phrase.kind is Kind.PERIOD for phrase in phrases[1:])
    return years <= len(values)


def is_labelled_note(line: Line) -> bool:
    """Whether each figure follows a label and a colon, as in "Phone : 555 0100"."""
    pairs = [(a, b) for a, b in pairwise(line.phrases) if b.is_value]
    return bool(pairs) and all(b.text[0] == ":" or a.text == ":" for a, b in pairs)


def is_spaced_prose(line: Line) -> bool:
    gaps = [b.x0 - a.x1 for a, b in pairwise(line.phrases)]
    words = sum(phrase.kind is Kind.TEXT for phrase in line.phrases)
    return words > max(2, 0.6 * len(line.phrases)) and max(gaps) < min(1.3 * min(gaps), 25)


def is_evenly_spaced(lines: list[Line]) -> bool:
    """Whether three or more lines of cells follow each other at one pitch, however wide."""
    gaps = [b.base - a.base for a, b in pairwise(lines)]
    return (
        len(gaps) > 1
        and all(line.phrases[1:] for line in lines)
        and max(gaps) < min(EVEN_PITCH * min(gaps), WIDEST_GAP_OF_EMPTY_ROWS * lines[0].size)
    )


def heads_figures(line: Line, following: list[Line]) -> bool:
    """Whether a line with figures such as "31-60" or a wrapped "Level 2" is words over figures."""
    row = next(filter(opens_body, following), None)
    values = values_of(row) if row else []
    over = [p for p in line.phrases if any(p.overlap(value.x0, value.x1) > 0 for value in values)]
    is_amounts = all(read_figure(value.text) or value.kind is Kind.NIL for value in values)
    words = [
        p
        for p in over
        if p.kind is Kind.TEXT or (is_amounts and p.kind is Kind.FIGURE and not read_figure(p.text))
    ]
    is_banded = bool(row) and names_bands([phrase.text for phrase in line.phrases])
    return is_banded or len(words) > max(2, 0.6 * len(over))


def is_record(line: Line) -> bool:
    """A row with more to it than a label and figures, such as an invoice's line."""
    return any(phrase.kind is Kind.TEXT and len(phrase.text) > 3 for phrase in line.phrases[1:])
