"""Features that are read off a candidate's cells, whoever proposed it."""

import re
from collections import Counter, defaultdict
from itertools import combinations

from msgspec import Struct

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.geometry import bounds
from rnsr_pipeline.tables.find.amounts import cents_in
from rnsr_pipeline.tables.find.found import Features, Found
from rnsr_pipeline.tables.labels import is_carried, names_total
from rnsr_query.values.numbers import is_nil, read_figure

SAMPLE_ROWS = 12  # enough to show what a table's columns hold
MOST_FACTOR_COLUMNS = 6  # a quantity and a price are among the last columns of figures
LONGEST_LABEL = 80  # characters, of a total
LONGEST_COUNT = 4  # digits; a longer run with no separator is as likely to be a reference
SENTENCE_WORDS = 8
FEW_ROWS = 3  # under a header; the fewer there are, the more it may be a form
MANY_ROWS = 24  # more than a form has
NARROW = 32  # type sizes: about half of a page's width
_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"\d{5}|\d[/.-]\d\d?[/.-]\d\d")  # a reference or a date


def looks_of(parts: list[Found]) -> Features:
    first = parts[0]
    cells = [cell for cell in first.cells if cell.row < first.header_rows + SAMPLE_ROWS]
    columns: dict[int, list[str]] = defaultdict(list)
    for cell in cells:
        if cell.row >= first.header_rows:
            columns[cell.col].append(cell.plain)
    has_amounts = _has_amounts(columns)
    features: Features = {"has_header": first.header_rows > 0, "has_amounts": has_amounts}
    features["prose"] = _is_prose(cells)
    return features if has_amounts else features | _form_features(first, cells, columns)


def _form_features(found: Found, cells: list[Cell], columns: dict[int, list[str]]) -> Features:
    """What tells a box of labels and values from a table of words."""
    rows = Counter(cell.row for cell in cells)
    width = len({cell.col for cell in cells})
    labelled = {c.row for c in cells if c.text.endswith(":") or (not c.col and ": " in c.text[:25])}
    header = [cell for cell in cells if cell.row < found.header_rows]
    mixed = sum(
        len({bool(_DIGIT.search(text)) for text in texts}) > 1 for texts in columns.values()
    )
    x0, _, x1, _ = bounds(found.phrases)
    return {
        "labels_with_colons": len(labelled) / len(rows),
        "mixed_columns": min(1, mixed / max(1, len(columns) - 1)),
        "empty_cells": max(
            0, 1 - sum(c.col_span * c.row_span for c in cells) / (len(rows) * width)
        ),
        "codes_in_header": any(_CODE.search(cell.text) for cell in header),
        "sentence_in_header": any(cell.text.count(" ") >= 2 * SENTENCE_WORDS for cell in header),
        "few_rows": max(0, 1 - (len(rows) - found.header_rows - 1) / FEW_ROWS),
        "many_rows": max(cell.row for cell in found.cells) > MANY_ROWS,
        "narrow": max(x1 - x0, found.frame_width) < NARROW * found.phrases[0].size * (width < 5),
        "full_header": len(header) >= width > 2 and not any(_DIGIT.search(c.text) for c in header),
        "bold_header": bool(header)
        and all(c.bold == (c.row < found.header_rows) for c in cells if c.col),
    }


def _has_amounts(columns: dict[int, list[str]]) -> bool:
    """Whether a column is mostly amounts. Bare numbers may be references, so they need company."""
    bare = 0
    for texts in reversed(columns.values()):
        amounts = list(filter(_is_amount, texts))
        if 2 * len(amounts) + (len(amounts) > 1) <= sum(not is_nil(text) for text in texts):
            continue
        if not all(map(str.isdigit, amounts)):
            return True
        codes = sum(bool(_CODE.search(text)) for text in texts)
        bare += len(amounts) * (4 * codes < len(amounts))
    return bare > 1


def _is_amount(text: str) -> bool:
    figure = read_figure(text)
    if figure is None or figure.padded:
        return False
    return len(text) <= LONGEST_COUNT or not text.isdigit()


def _is_prose(cells: list[Cell]) -> bool:
    """Lines of a paragraph, with a heading or a page number in the margin beside them."""
    running_on = sum(c.text[0].islower() and c.text.count(" ") >= SENTENCE_WORDS for c in cells)
    return 4 * running_on >= len(cells) and sum(_is_amount(cell.text) for cell in cells) < 2


class FigureRow(Struct, gc=False):
    number: int
    figures: dict[int, int]  # in hundredths, by column
    is_total: bool  # by its label


def figure_rows(parts: list[Found]) -> list[FigureRow]:
    """The rows under the header that have figures."""
    rows = []
    for part in parts:
        figures: dict[int, dict[int, int]] = defaultdict(dict)
        totals = set()
        for cell in part.cells:
            if cell.row < part.header_rows or len(cell.text) > LONGEST_LABEL:
                continue
            if (cents := cents_in(cell.plain)) is not None:
                figures[cell.row][cell.col] = cents
            elif names_total(cell.text) or is_carried(cell.text):
                totals.add(cell.row)
        rows += [FigureRow(row, figures[row], row in totals) for row in sorted(figures)]
    return rows


def arithmetic_in(parts: list[Found]) -> Features:
    rows = figure_rows(parts)
    items = [row.figures for row in rows if not row.is_total]
    last = max((max(figures) for figures in items), default=0)
    return {
        "adds_up": _adds_up(rows),
        "multiplies": _multiplies(items[:SAMPLE_ROWS]),
        "rows_without_amount": sum(last not in row for row in items) / max(1, len(items)),
    }


def _adds_up(rows: list[FigureRow]) -> bool:
    """Whether a row that is called a total is the sum of two or more figures above it."""
    terms: dict[int, list[int]] = defaultdict(list)
    for row in rows:
        for col, cents in row.figures.items():
            if row.is_total and len(terms[col]) > 1 and sum(terms[col]) == cents:
                return True
            if cents and not row.is_total:
                terms[col].append(cents)
    return False


def _multiplies(rows: list[dict[int, int]]) -> bool:
    """Whether the same three columns are a quantity, a price and their product in most rows."""
    products: Counter[tuple[int, int, int]] = Counter()
    telling = set()  # a quantity of one fits any two columns that are the same
    for row in rows:
        for cols in combinations(sorted(row)[-MOST_FACTOR_COLUMNS:], 3):
            a, b, product = (row[col] for col in cols)
            if product and abs(a * b - 100 * product) <= 100:
                products[cols] += 1
                if 100 not in (a, b):
                    telling.add(cols)
    return any(2 * products[cols] > len(rows) for cols in telling)
