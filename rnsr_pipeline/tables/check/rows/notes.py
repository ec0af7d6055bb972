"""What must be said beside a sum: a close second reading, or a printed total that differs."""

from collections.abc import Iterator

from rnsr_pipeline.model.table import Note
from rnsr_pipeline.tables.check.rows.kinds import Kinds, after_the_total, is_derived
from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.rows.moves import Move
from rnsr_pipeline.tables.check.rows.parse import Parse
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SLACK, half_unit


class Sums:
    """The plain sum of each column, with the rows that are of these kinds left out."""

    def __init__(self, sheet: Sheet, kinds: Kinds) -> None:
        self.sheet, self.kinds = sheet, kinds
        self.of = dict.fromkeys(sheet.numeric, 0.0)
        self.rounding = dict.fromkeys(sheet.numeric, 0.0)
        for row, values in sheet.values.items():
            for col, value in values.items() if row not in kinds else ():
                if value.number and not value.repeated:
                    self.of[col] += value.number
                    self.rounding[col] += half_unit(value)

    def differs(self, col: int, other: float, rounded: bool = False) -> bool:
        return abs(self.of[col] - other) > (2 * self.rounding[col] * rounded) + SLACK * (
            1 + abs(other)
        )

    def with_rows(self, col: int, rows: list[int], sign: int = 1) -> float:
        return self.of[col] + sign * sum(self.sheet.number(row, col) for row in rows)


def notes_on(
    parse: Parse, sums: list[Move], kinds: Kinds, rivals: list[Kinds], sheet: Sheet
) -> list[Note]:
    """One for each column at most."""
    if not (kinds or rivals or sums):
        return []
    plain = Sums(sheet, kinds)
    found: dict[int, Note] = {}
    for col, kind, text in (
        *_doubts(plain, rivals),
        *_left_out(parse, plain),
        *_differences(parse, sums, plain),
    ):
        found.setdefault(col, Note(kind, text, col))
    return list(found.values())


def totalled(parse: Parse, sums: list[Move], sheet: Sheet) -> set[int]:
    """The columns in which every item is a term of a total that passes."""
    counted: dict[int, set[int]] = {col: set() for col in sheet.numeric}
    for fit in (move.fit for move in sums if move.fit and move.role != "product"):
        for col in (outcome.position for outcome in fit.outcomes if outcome.passed):
            for row, printed_in in (
                sheet.printed_at(t.index, col) for t, _ in fit.terms if col in t.values
            ):
                counted[printed_in].add(row)
    items = sheet.items()
    return {
        col
        for col, rows in counted.items()
        if rows
        and all(
            row in rows
            for row in items
            if col in sheet.values[row] and not sheet.values[row][col].repeated
        )
    }


def _doubts(plain: Sums, rivals: list[Kinds]) -> Iterator[tuple[int, str, str]]:
    sheet = plain.sheet
    for rival in rivals:
        added = sorted(plain.kinds.keys() - rival.keys())
        dropped = sorted(rival.keys() - plain.kinds.keys())
        ways = [f"{sheet.named(added)} {'are items' if added[1:] else 'is an item'}"] * bool(added)
        ways += [
            f"{sheet.named(dropped)} {'are not items' if dropped[1:] else 'is not an item'}"
        ] * bool(dropped)
        for col in sheet.numeric:
            other = plain.with_rows(col, added) - sum(sheet.number(row, col) for row in dropped)
            if plain.differs(col, other):
                yield (
                    col,
                    "doubt",
                    f"can be read in two ways: if {' and '.join(ways)},"
                    f" the sum of {_name(sheet, col)} is {sheet.shown(col, other)}",
                )


def _left_out(parse: Parse, plain: Sums) -> Iterator[tuple[int, str, str]]:
    """Rows that are kept out of the sum by their words or place, which no arithmetic confirms."""
    sheet, moves = plain.sheet, parse.moves()
    by_hand = sheet.table.grid.kinds
    looks: dict[int, Look] = {root.look.index: root.look for root in parse.roots()}
    trailing = [
        row
        for row in after_the_total(parse, sheet)
        if not (looks[row].has("lacks_the_shape") or is_derived(sheet.table.rows[row].label))
    ]
    is_totalled = any(move.role in ("sum", "parent") for move in moves)
    causes = {
        "which looks like a total but is no sum of its rows": [
            m.look.index
            for m in moves
            if m.role == "stated" and plain.kinds.get(m.look.index) == "total"
        ],
        "which comes after the total": trailing,
    }
    for cause, rows in causes.items():
        for col in sheet.numeric:
            if own := [row for row in rows if sheet.number(row, col) and row not in by_hand]:
                other = sheet.shown(col, plain.with_rows(col, own))
                yield (
                    col,
                    "doubt",
                    f"leaves out {sheet.named(own)}, {cause};"
                    f" with that, the sum of {_name(sheet, col)} is {other}",
                )
    for col in sheet.amounts if not is_totalled else ():
        memos = [m.look.index for m in moves if m.role == "memo" and m.look.index not in by_hand]
        if own := [row for row in memos if (v := sheet.values[row].get(col)) and v.unit == "%"]:
            yield (
                col,
                "units",
                f"has percentages among the amounts of {_name(sheet, col)},"
                f" which are left out: {sheet.named(own)}",
            )


def _differences(parse: Parse, sums: list[Move], plain: Sums) -> Iterator[tuple[int, str, str]]:
    sheet, kinds, roots = plain.sheet, plain.kinds, parse.roots()
    fits = [(move, move.fit) for move in sums if move.fit and move.role != "product"]
    for move, fit in fits:
        for outcome in fit.averaged:
            row, col = sheet.printed_at(move.look.index, outcome.position)
            printed = sheet.shown(col, outcome.printed)
            yield (
                col,
                "rate",
                f"has {printed} for {sheet.named([row])} in {_name(sheet, col)},"
                " which is not the sum of its rows, so that column may hold rates",
            )
    if not fits:
        return
    subtracted = sorted(
        {
            t.index
            for _, fit in fits
            for t in fit.subtracted
            if kinds.get(t.index, "total") == "total"
        }
    )
    aside = [row for row, kind in kinds.items() if kind == "adjustment"]
    finals = [root for root in roots if root.is_total and sheet.is_final_total(root.look.index)]
    spans = [(root.first_row.index, root.look.index) for root in roots if root.is_total]
    ends_the_list = len(spans) == 1 and roots[0].is_total and spans[0][0] < spans[0][1]
    loose = [
        row
        for row in (root.look.index for root in roots if not root.is_total)
        if row not in kinds
        and (finals or ends_the_list or any(first < row < last for first, last in spans))
    ]
    opening = [
        t.index
        for move, fit in fits
        for t, _ in fit.terms
        if kinds.get(t.index) == "carried" and t not in {m.look.series for m, _ in fits}
    ]
    is_closing = any(
        move.look.has("says_balance", "says_ending", "says_carried") for move, _ in fits
    )
    causes = {
        "subtracts {}": subtracted,
        "does not count {}": loose,
        "also counts {}": aside + opening * (not is_closing),
    }
    for col in sheet.numeric:
        totals = [move.look.index for move, _ in fits if col in sheet.values[move.look.index]]
        if not totals or not all(
            plain.differs(col, sheet.number(row, col), rounded=True) for row in totals
        ):
            continue
        for cause, rows in causes.items():
            if own := [row for row in rows if sheet.number(row, col)]:
                printed = sheet.shown(col, sheet.number(totals[-1], col))
                yield (
                    col,
                    "differs",
                    f"prints {printed} for {sheet.named(totals[-1:])} in {_name(sheet, col)},"
                    " which is not the sum of its items,"
                    f" because the table {cause.format(sheet.named(own))}",
                )


def _name(sheet: Sheet, col: int) -> str:
    return sheet.table.columns[col].name
