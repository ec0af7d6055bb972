"""What stands in columns without being a table: contents pages, charts and letterheads."""

import re
from collections import Counter
from itertools import pairwise

from rnsr_pipeline.model.geometry import Drawing, Kind, Line, Phrase
from rnsr_pipeline.tables.find.found import Features
from rnsr_query.values.vocabulary import any_word

_CONTENTS = re.compile(rf"(?i)\b(?:pages?|seite|{any_word('contents')})\b")
_PAGE_NUMBER = re.compile(r"(?:[A-Z]-)?(\d{1,3})(?: ?[-–] ?\d{1,3})?")
_DECIMAL = re.compile(r"\d+[.,]\d\d")
_AMOUNT = re.compile(r"\D{0,5}(?:\d{1,3}(?:[ ,.'’]\d{2,3})*|\d{1,9})(?:[.,]\d+)?\D{0,5}")


def likenesses(
    rows: list[Line], headings: list[Phrase], above: list[Line], drawing: Drawing
) -> Features:
    return {
        "like_contents": _is_contents(rows, headings, above),
        "values_in_header": _is_form(rows, headings) or _has_rows_in_header(rows, headings),
        "like_chart": is_chart(rows, drawing),
        "like_letterhead": len(headings) < 2 and _is_letterhead(rows),
    }


def _is_form(rows: list[Line], headings: list[Phrase]) -> bool:
    """Labels with their values beside them, as in a letter's foot, are fields."""
    labelled = sum(bool(re.search(r"\w ?: ?\S*\d", heading.text)) for heading in headings)
    return len(rows) < 3 and labelled > 0


def _has_rows_in_header(rows: list[Line], headings: list[Phrase]) -> bool:
    """Cells such as "1.55, ns" are words, so their rows can pass for the header of a later one."""
    return len({p.base for p in headings if _DECIMAL.match(p.text)}) > len(rows)


def _is_contents(rows: list[Line], headings: list[Phrase], above: list[Line]) -> bool:
    if sum(any(p.is_value for p in row.phrases[1:-1]) for row in rows) > len(rows) / 4:
        return False
    matches = [_PAGE_NUMBER.fullmatch(row.phrases[-1].text) for row in rows]
    pages = [int(match[1]) for match in matches if match]
    if len(pages) < 0.8 * len(rows):
        return False
    if sum(a > b for a, b in pairwise(pages)) > 0.15 * len(pages) + (len(pages) > 4):
        return False
    headings = [heading for heading in headings if heading.x1 > rows[0].phrases[-1].x0]
    if headings and not _PAGE_NUMBER.fullmatch(headings[-1].text):
        return any(_CONTENTS.search(heading.text) for heading in headings) or len(pages) > 11
    named = any(_CONTENTS.search(line.text) and len(line.text) < 60 for line in above)
    return named or len(pages) > 4 or bool(headings) or any(p.leader for p in rows[0].phrases)


def is_chart(rows: list[Line], drawing: Drawing) -> bool:
    top, bottom = rows[0].base - rows[0].size, rows[-1].base
    left, right = min(row.x0 for row in rows), max(row.x1 for row in rows)
    art = [a for a in drawing.art if a[0] < right and left < a[2] and a[1] < bottom and top < a[3]]
    if len(art) > 2 and sum(a[2] - a[0] < 0.9 * (right - left) for a in art) > 2:
        return True
    ticks = [re.sub(r"[^\d.]", "", row.phrases[0].text) for row in rows if row.phrases[0].is_value]
    values = [float(tick) for tick in ticks if re.fullmatch(r"\d+(?:\.\d+)?", tick)]
    steps = [round(a - b, 6) for a, b in pairwise(values)]
    is_axis = len(steps) > 2 and steps[0] > 1 and steps.count(steps[0]) >= max(3, len(steps) - 1)
    return (is_axis and len(values) > 0.6 * len(rows)) or _is_scattered(rows)


def _is_scattered(rows: list[Line]) -> bool:
    """Figures that line up with no other, by either edge or their centres, label a chart's bars."""
    figures = [p for row in rows[:60] for p in row.phrases if p.kind is Kind.FIGURE]
    if len(figures) < 8 or len(rows) < 6:
        return False
    ends = Counter([round(p.x1 / 2) for p in figures])
    if sum(count for count in ends.values() if count > 2) >= 0.6 * len(figures):
        return False
    edges = [(p.x0, p.centre, p.x1) for p in figures]
    counts = Counter((side, round(x / 2)) for edge in edges for side, x in enumerate(edge))
    in_line = sum(
        any(
            sum(counts[side, round(x / 2) + step] for step in (-1, 0, 1)) > 2
            for side, x in enumerate(edge)
        )
        for edge in edges
    )
    return in_line < 0.6 * len(figures)


def _is_letterhead(rows: list[Line]) -> bool:
    """Rows under no heading need amounts; phone, account and tax numbers are fields instead."""
    if not any(p.kind in (Kind.TEXT, Kind.PERIOD) for row in rows for p in row.phrases):
        return len(rows) < 3
    ends = [row.phrases[-1] for row in rows]
    amounts = sum(
        any(
            p.is_value and (p.kind is Kind.NIL or bool(_AMOUNT.fullmatch(p.text)))
            for p in row.phrases[1:]
        )
        for row in rows
    )
    bare = all(end.text.isdigit() for end in ends)
    return amounts < 0.7 * len(rows) or (bare and len(rows) < 3)
