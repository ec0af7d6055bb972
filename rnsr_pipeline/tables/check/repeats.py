"""A figure of a whole order that is printed again on each of its lines, and must count once."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod

from msgspec.structs import replace

from rnsr_pipeline.model.table import Note
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_query.format.names import slug

SAMPLE_ROWS = 300
LEAST_PROVED = 0.8  # of the orders that have several lines


def mark_repeats(sheet: Sheet) -> list[Note]:
    """Where the lines add up to it, the repeats are marked. Where they do not, it is a doubt."""
    notes: dict[int, Note] = {}
    rows = [row for row in sheet.values if row not in sheet.bare_totals]
    keys = [c for c in range(len(sheet.table.columns)) if c not in sheet.numeric or c == 0]
    amounts = set(sheet.amounts)
    for key in keys if len(rows) > 2 else ():
        sample = _groups(sheet, rows[:SAMPLE_ROWS], key)
        for col in sorted(amounts - {key}) if sample else ():
            if not _is_level(sheet, sample, col) or not _is_level(
                sheet, groups := _groups(sheet, rows, key), col
            ):
                continue
            is_proved = any(_add_up(sheet, groups, col, n) for n in _line_amounts(sheet, col))
            # "Order value" beside "Order no", level in several orders and not the same in all.
            levels = {sheet.number(group[0], col) for group in groups}
            repeats = {row for group in groups for row in group[1:]}
            if is_proved or (len(levels) > 2 and _shares_a_word(sheet, col, key)):
                sheet.change(
                    {(r, col): replace(sheet.values[r][col], repeated=True) for r in repeats}
                )
                sheet.table.columns[col].rule += (
                    "; counted once for each " + sheet.table.columns[key].name
                )
                amounts.remove(col)
                notes.pop(col, None)
                if not is_proved:
                    notes[col] = _doubt(sheet, rows, col, key, "if every line counts")
            elif _names_the_whole(sheet, col, key):
                firsts = [row for row in rows if row not in repeats]
                notes.setdefault(col, _doubt(sheet, firsts, col, key, "counted once for each"))
    return list(notes.values())


def _groups(sheet: Sheet, rows: list[int], key: int) -> list[list[int]]:
    """The rows that share a text in one column, where there are several."""
    groups = defaultdict(list)
    for row in rows:
        for cell in sheet.cells[row]:
            if cell.col == key:
                groups[cell.plain].append(row)
    return [group for group in groups.values() if group[1:]]


def _is_level(sheet: Sheet, groups: list[list[int]], col: int) -> bool:
    return all(
        (first := sheet.number(group[0], col)) and all(sheet.number(r, col) == first for r in group)
        for group in groups
    )


def _line_amounts(sheet: Sheet, col: int) -> Iterator[tuple[int, ...]]:
    """Another column, or the product of two."""
    others = [other for other in sheet.numeric if other != col][-8:]
    yield from ((other,) for other in others)
    yield from ((a, b) for a in others for b in others if a < b)


def _add_up(sheet: Sheet, groups: list[list[int]], col: int, factors: tuple[int, ...]) -> bool:
    def agrees(group: list[int]) -> bool:
        lines = sum(prod(sheet.number(row, factor) for factor in factors) for row in group)
        return abs(lines - sheet.number(group[0], col)) < 0.0051 * len(group)

    return sum(map(agrees, groups)) >= LEAST_PROVED * len(groups)


def _shares_a_word(sheet: Sheet, col: int, key: int) -> bool:
    heading, of_key = (set(slug(sheet.table.columns[c].heading).split("_")) for c in (col, key))
    is_price = labels.names_price(sheet.table.columns[col].heading)
    return not is_price and any(len(word) > 1 and word != "no" for word in heading & of_key)


def _names_the_whole(sheet: Sheet, col: int, key: int) -> bool:
    """As "Order value" does beside "Order no", and "Total" or "Shipping" beside any reference."""
    heading, of_key = (sheet.table.columns[c].heading for c in (col, key))
    is_reference = labels.names_identifier(of_key)
    return bool(
        _shares_a_word(sheet, col, key)
        or labels.names_total(heading)
        or (is_reference and (labels.names_surcharge(heading) or len(sheet.amounts) > 1))
    )


def _doubt(sheet: Sheet, rows: list[int], col: int, key: int, other_way: str) -> Note:
    """`rows` are those that the other way would add up."""
    other = sheet.shown(col, sum(sheet.number(row, col) for row in rows))
    name, of_key = (sheet.table.columns[c].name for c in (col, key))
    text = f"has the same {name} on every line of one {of_key}; {other_way}, the sum is {other}"
    return Note("doubt", text, col)
