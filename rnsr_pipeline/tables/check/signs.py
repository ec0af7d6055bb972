"""A column such as Dr/Cr or Type that gives each amount its sign, as a balance or total proves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from math import gcd, log10

from msgspec.structs import replace

from rnsr_pipeline.model.table import Note
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SPREAD
from rnsr_query.values.numbers import read_figure
from rnsr_query.values.vocabulary import any_word

MOST_TYPES = 5
SAMPLE_ROWS = 200
NEAR_COLUMNS = 6  # within which an amount has its other side, or its balance
NEEDED = 2.0  # digits of agreement, for types whose words say nothing of their sign
_DEBIT, _CREDIT, _REVERSING, _CANCELLED = (
    re.compile(rf"(?i){any_word(meaning)}s?\.?").fullmatch
    for meaning in ("debit", "credit", "reversing", "cancelled")
)
_OPENS_REVERSING = re.compile(
    rf"(?i)(?!payment|out|expens|issue|spend|dis|repay){any_word('reversing')}(?![^\W\d])"
).match

Types = dict[int, str]  # by row
Signs = dict[str, int]  # by type; 0 for one that does not count


def apply_signs(sheet: Sheet) -> tuple[list[tuple[int, Types]], set[int]]:
    """Give amounts their proved signs. Returns the unproved types, and rows that do not count."""
    unproved: list[tuple[int, Types]] = []
    void: set[int] = set()
    rows = sheet.table.rows
    last = max(sheet.values, default=0)
    full = max(3, len(sheet.table.columns))
    sparse = (row for row in sheet.values if len(sheet.cells[row]) < full)
    totals = [row for row in sparse if _is_total(sheet, row, last)]
    lines = sorted(sheet.values.keys() - totals)
    columns = dict(_type_columns(sheet, lines))
    for col in sheet.amounts:
        if labels.names_balance(sheet.table.columns[col].leaf) or _is_one_side(sheet, col, lines):
            continue
        tried: list[tuple[int, Types]] = []
        for types in _typings(sheet, col, lines, columns):
            signs = _by_balance(sheet, col, types) or _by_total(sheet, col, types, totals)
            column = sheet.table.columns[col]
            if signs and (1 in signs.values() or column.sides):
                void |= {row for row, kind in types.items() if not signs.get(kind, 1)}
                _sign(sheet, col, types, signs)
                tried = []
                break
            if not column.sides and _are_debits_and_credits(types):
                _sign(sheet, col, types, {kind: _says(kind) or 1 for kind in types.values()})
                column.rule, column.sides = "number; a credit is negative", ["CR", "DR"]
                tried = [(col, types)]
                break
            tried.append((col, types))
        unproved += tried
    by_hand = sheet.table.grid.kinds
    return unproved, {row for row in void if rows[row].kind == "item" and row not in by_hand}


def doubts_on_signs(sheet: Sheet, unproved: list[tuple[int, Types]]) -> list[Note]:
    """Once the items are known. A total that they add up to settles their signs."""
    notes: dict[int, Note] = {}
    items = set(sheet.items()) if unproved else set()
    for col, types in unproved:
        if col not in notes and not sheet.table.columns[col].totalled:
            note = _doubt(sheet, col, {row: kind for row, kind in types.items() if row in items})
            notes |= {col: note} if note else {}
    return list(notes.values())


def _is_one_side(sheet: Sheet, col: int, lines: list[int]) -> bool:
    """Where debits and credits have a column each, the column is the sign."""
    sample = lines[:SAMPLE_ROWS]
    near = [other for other in sheet.numeric if abs(other - col) <= NEAR_COLUMNS]
    own = {row for row in sample if sheet.number(row, col)}
    others = ({row for row in sample if sheet.number(row, other)} for other in near)
    return any(rows and rows.isdisjoint(own) for rows in others)


def _is_total(sheet: Sheet, row: int, last: int) -> bool:
    """Of a row that lacks a cell."""
    label = sheet.table.rows[row].label
    if not label or (row == last and len(sheet.cells[row]) < len(sheet.table.columns)):
        return True
    is_closing = labels.names_balance(label) and not labels.names_opening(label)
    return bool(labels.names_total(label) or is_closing)


def _type_columns(sheet: Sheet, lines: list[int]) -> Iterator[tuple[int, Types]]:
    """Columns of text that sort the rows into a few types."""
    texts = [n for n, column in enumerate(sheet.table.columns) if column.type == "text"]
    seen: dict[int, set[str]] = defaultdict(set)
    for cell in (cell for row in lines[:SAMPLE_ROWS] for cell in sheet.cells[row]):
        seen[cell.col].add(cell.plain.lower())
    for col in texts:
        is_telling = any(_says(kind) is not None for kind in seen[col])
        if seen[col] and (is_telling or len(seen[col]) < min(len(lines) - 1, MOST_TYPES + 1)):
            types = dict.fromkeys(lines, "")
            types |= {
                c.row: c.plain.lower() for row in lines for c in sheet.cells[row] if c.col == col
            }
            if len(set(types.values())) > MOST_TYPES:
                types = {row: kind * (_says(kind) is not None) for row, kind in types.items()}
            yield col, types


def _typings(
    sheet: Sheet, col: int, lines: list[int], columns: dict[int, Types]
) -> Iterator[Types]:
    """By a suffix such as "Dr", by a column, or by labels such as "Credit note 7"."""
    own = [row for row in lines if sheet.number(row, col)]
    if "DR" in sheet.table.columns[col].sides:
        figures = {
            c.row: read_figure(c.plain) for row in own for c in sheet.cells[row] if c.col == col
        }
        yield {row: figure.side.lower() if figure else "" for row, figure in figures.items()}
    elif own and all(sheet.number(row, col) > 0 for row in own):
        for types in columns.values():
            if len({types[row] for row in own}) > 1:
                yield {row: types[row] for row in own}
        rows = sheet.table.rows
        if len(own) <= SAMPLE_ROWS and (
            credits := {r for r in own if _OPENS_REVERSING(rows[r].label)}
        ):
            yield from [{row: "refund" * (row in credits) for row in own}] * (
                len(credits) < len(own)
            )


def _says(kind: str) -> int | None:
    """The sign that a type's word suggests."""
    return (
        0
        if _CANCELLED(kind)
        else -1
        if _REVERSING(kind) or _CREDIT(kind)
        else 1
        if _DEBIT(kind)
        else None
    )


def _are_debits_and_credits(types: Types) -> bool:
    """Not "D" and "C", which may be grades, nor "Debit" and "Credit", which may be cards."""
    kinds = set(types.values())
    is_pair = len(kinds) == 2 and {_says(kind) for kind in kinds} == {1, -1}
    is_plain = all(len(kind) > 1 and (_DEBIT(kind) or _CREDIT(kind)) for kind in kinds)
    return is_pair and is_plain and kinds != {"debit", "credit"}


def _by_balance(sheet: Sheet, col: int, types: Types) -> Signs | None:
    """Each type moves a later column the same way every time. The newest row may come first."""
    for balance in (other for other in sheet.amounts if col < other <= col + NEAR_COLUMNS):
        steps = list(pairwise(row for row in sheet.values if balance in sheet.values[row]))
        for ordered in (steps, [(b, a) for a, b in steps]):
            moved: dict[str, set[int]] = defaultdict(set)
            tried = [(a, b) for a, b in ordered if b in types]
            for a, b in tried:
                change = sheet.number(b, balance) - sheet.number(a, balance)
                if abs(abs(change) - abs(sheet.number(b, col))) < 0.0051:
                    moved[types[b]].add(b if change > 0 else -b)
                elif not moved and b != tried[0][1]:
                    break
            signs = {
                kind: 1 if min(rows) > 0 else -1
                for kind, rows in moved.items()
                if min(rows) * max(rows) > 0
            }
            if len(signs) == len(moved) and sum(map(len, moved.values())) >= max(
                2, 0.75 * len(tried)
            ):
                return _completed(signs, sheet, col, balance, types)
    return None


def _completed(signs: Signs, sheet: Sheet, col: int, balance: int, types: Types) -> Signs | None:
    """The first row has no balance before it, so it starts from nothing, or is the other type."""
    for kind in set(types.values()) - signs.keys():
        row = next(row for row in types if types[row] == kind)
        if abs(sheet.number(row, balance)) == abs(sheet.number(row, col)):
            signs[kind] = 1 if sheet.number(row, balance) > 0 else -1
        elif len(signs) == 1 and _says(kind) is not None:
            signs[kind] = -next(iter(signs.values()))
        elif kind:
            return None
    return signs


def _by_total(sheet: Sheet, col: int, types: Types, totals: list[int]) -> Signs | None:
    kinds = sorted(set(types.values()))
    if len(kinds) > MOST_TYPES:
        return None
    choices = sorted(
        product((1, -1, 0), repeat=len(kinds)), key=lambda signs: sum(s != 1 for s in signs)
    )
    for since, total in list(pairwise([-1, *totals]))[-SAMPLE_ROWS:][::-1]:
        if not (value := sheet.values[total].get(col)):
            continue
        for start in dict.fromkeys((-1, since)):
            rows = [row for row in types if start < row < total] or list(types)
            sums = [sum(abs(sheet.number(r, col)) for r in rows if types[r] == k) for k in kinds]
            unit = 10 ** min(6, max(sheet.values[row][col].decimals for row in rows))
            step = gcd(*(round(abs(sheet.number(row, col)) * unit) for row in rows)) or 1
            digits = log10(SPREAD * max(sums) * unit / step / len(choices))
            for signs in choices if all(sums) else ():
                computed = sum(sign * part for sign, part in zip(signs, sums, strict=True))
                if abs(computed - (value.number or 0)) >= 0.51 / unit:
                    continue
                by_kind = dict(zip(kinds, signs, strict=True))
                is_said = all(
                    sign == 1 or ((sign == 0) == (_says(kind) == 0) and _says(kind) is not None)
                    for kind, sign in by_kind.items()
                )
                # A subtotal among the lines has no type, and cancels the lines that it adds up.
                if is_said or (digits >= NEEDED and 0 not in signs and "" not in kinds):
                    return by_kind
    return None


def _sign(sheet: Sheet, col: int, types: Types, signs: Signs) -> None:
    if min(signs.values()) >= 0 and not sheet.table.columns[col].sides:
        return
    signed = {
        row: abs(sheet.number(row, col)) * (signs.get(kind, 1) or 1) for row, kind in types.items()
    }
    sheet.change(
        {(row, col): replace(sheet.values[row][col], number=n) for row, n in signed.items()}
    )
    if negative := [kind or "no type" for kind, sign in signs.items() if sign < 0]:
        column = sheet.table.columns[col]
        column.rule = f"number; negative for {', '.join(negative)}, as a balance or total proves"


def _doubt(sheet: Sheet, col: int, types: Types) -> Note | None:
    said = {kind: _says(kind) for kind in set(types.values())}
    against = sorted(kind for kind, sign in said.items() if sign in (0, -1))
    is_letter = all(len(kind) == 1 for kind in against)
    if not against or len(against) == len(said) == 1 or (is_letter and len(said) != 2):
        return None
    if is_letter and not all(sign is not None or kind == "+" for kind, sign in said.items()):
        return None
    other = sum(
        abs(sheet.number(r, col)) * (1 if said[k] is None else said[k] or 0)
        for r, k in types.items()
    )
    name, marked = sheet.table.columns[col].name, ", ".join(f'"{kind}"' for kind in against)
    if "DR" in sheet.table.columns[col].sides:
        now = sum(sheet.number(row, col) for row in types)
        text = (
            f"has debits and credits in {name}, and nothing proves which are negative;"
            f" the other way round, the sum is {sheet.shown(col, -now)}"
        )
    else:
        text = (
            f"adds the rows marked {marked} like the others, as nothing proves otherwise; if they"
            " go against the others, or do not count,"
            f" the sum of {name} is {sheet.shown(col, other)}"
        )
    return Note("doubt", text, col)
