"""The kind of each row, as its place in a tree of sums gives it."""

import re

from rnsr_pipeline.model.document import RowKind
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.rows.moves import Move
from rnsr_pipeline.tables.check.rows.parse import Parse
from rnsr_pipeline.tables.check.rows.stack import Node
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import half_unit

MOST_AFTER_TOTAL = 5  # rows; more after the last total are another list
FINEST_RATE, HIGHEST_TAX = 0.00025, 0.3  # as in 8.875%
_OF_ROLE: dict[str, RowKind] = {"part": "part", "memo": "memo", "codes": "header"}

Kinds = dict[int, RowKind]  # of the rows that are not items


def kinds_of(parse: Parse, sheet: Sheet, looks: list[Look]) -> Kinds:
    moves, kinds = parse.moves(), Kinds()
    for move in moves:
        if move.role == "restated":
            span = range(move.nodes[0].first_row.index, move.look.index + 1)
            kinds |= {row: "total" for row in span if row in sheet.values and row not in kinds}
        else:
            is_carried = move.look.has("says_carried")
            kinds[move.look.index] = _OF_ROLE.get(move.role, "carried" if is_carried else "total")
    is_priced = any(look.has("has_quantity_and_price", "is_proved_a_line") for look in looks)
    for move in moves:
        if move.role == "product":
            kinds |= {node.look.index: "memo" for node in move.nodes if not node.is_total}
        elif move.role == "sum" and move.nodes:
            kinds |= _opening_balance(move, sheet) | _adjustments(move, sheet, is_priced)
    kinds |= {
        look.index: "carried" for look in looks if _is_opening(look) and look.index not in kinds
    }
    kinds |= dict.fromkeys(_added_like_items(moves), "item")
    kinds |= dict.fromkeys(after_the_total(parse, sheet), "memo")
    return {row: kind for row, kind in (kinds | sheet.table.grid.kinds).items() if kind != "item"}


def _added_like_items(moves: list[Move]) -> list[int]:
    """Rows named as totals, with no parts shown, that a later total adds like any item."""
    stated = {move.look for move in moves if move.role == "stated"}
    stated = {look for look in stated if not look.has("says_carried", "says_only_total")}
    return [
        node.look.index
        for move in moves
        if move.role in ("sum", "parent") and move.fit and not move.fit.failed
        for node in move.nodes
        if node.look in stated and not move.fit.subtracted and not node.look.has("says_balance")
    ]


def _is_opening(look: Look) -> bool:
    return (
        look.has("says_opening") and look.has("says_balance") and not look.has("is_proved_a_line")
    )


def _opening_balance(move: Move, sheet: Sheet) -> Kinds:
    """What a closing balance starts from is no movement."""
    closes = move.look.has("says_balance", "says_ending", "says_carried")
    leaves = [node.look for node in move.nodes if not node.is_total]
    first = move.nodes[0].look
    opening = [
        look for look in leaves if look.has("says_opening") and (look is first or len(leaves) < 3)
    ]
    opening = opening or [first] * (first in leaves and first.has("says_balance"))
    if first in leaves and _is_named_alike(first, move.look, sheet):
        closes, opening = True, [first]
    return {look.index: "carried" for look in opening[:1] if closes and len(move.nodes) > 1}


def _is_named_alike(first: Look, last: Look, sheet: Sheet) -> bool:
    """As "Funds held at start" and "Funds held at end" are: one thing, at two times."""
    labels_of = [sheet.table.rows[look.index].label.lower() for look in (first, last)]
    before, after = (set(re.findall(r"[^\W\d]+", label)) for label in labels_of)
    is_at_a_start = any(labels.names_start(word) for word in before - after)
    return is_at_a_start and bool(before & after) and not last.has("says_total")


def _adjustments(move: Move, sheet: Sheet, is_priced: bool) -> Kinds:
    """Tax, carriage and payments between a list's lines and what is owed are not lines."""
    rows, nodes = sheet.table.rows, list(move.nodes)

    def is_foot(node: Node) -> bool:
        look = node.look
        if node.is_total or look.has("has_quantity_and_price", "is_proved_a_line", "is_dated"):
            return False
        is_subtracted = bool(move.fit and look.series in move.fit.subtracted)
        if is_subtracted and not (look.series.deducted or is_priced or look.has("lacks_the_shape")):
            return False  # as on a tax return, where it is as much a line as the others
        is_named = labels.names_surcharge(rows[look.index].label) or look.series.deducted
        is_owed = move.look.has("says_only_total") or "%" in rows[look.index].label
        is_lone = len(look.series.values) < 3 and is_owed
        return bool(look.has("lacks_the_shape") or (is_named and (is_lone or is_priced)))

    foot: list[Node] = []
    while nodes and is_foot(nodes[-1]):
        foot.insert(0, nodes.pop())
    if not nodes:
        return {}
    if nodes[-1].is_total:
        return {node.look.index: "adjustment" for node in foot}
    # With no subtotal, they may be lines. Carriage that a subtotal counts is one.
    is_subtotal = not (sheet.is_final_total(move.look.index) and _is_last_total(move, sheet))
    return {
        node.look.index: "adjustment"
        for place, node in enumerate(foot)
        if _is_tax(node, [*nodes, *foot[:place]], len(nodes), sheet, is_priced)
        or (is_priced and not is_subtotal and labels.names_surcharge(rows[node.look.index].label))
    }


def _is_last_total(move: Move, sheet: Sheet) -> bool:
    return move.look.index == max(sheet.bare_totals)


def _is_tax(node: Node, above: list[Node], lines: int, sheet: Sheet, is_priced: bool) -> bool:
    """Whether a row is a tax on those above it, and not a payment of tax among others."""
    label, values = sheet.table.rows[node.look.index].label, node.look.series.values
    amounts = [col for col in sheet.amounts if col in values]
    if not labels.is_sales_tax(label) or len(amounts) != 1:
        return False
    tax, margin = node.look.series.numbers[amounts[0]], 2 * half_unit(values[amounts[0]])
    for taxed in (above[:lines], above):
        base = sum(other.look.series.numbers.get(amounts[0], 0) for other in taxed)
        rate = round(tax / (base or 1) / FINEST_RATE) * FINEST_RATE
        if 0 <= rate <= HIGHEST_TAX and abs(rate * base - tax) <= margin:
            return True
    return is_priced or "%" in label


def after_the_total(parse: Parse, sheet: Sheet) -> list[int]:
    """Rows after a list's total that no later total counts, such as "Cash" and "Change"."""
    roots, rows = parse.roots(), sheet.table.rows
    proved = {move.look for move in parse.moves() if move.role in ("sum", "product")}
    place = max((n for n, root in enumerate(roots) if root.look in proved), default=len(roots))
    after = [root.look for root in roots[place + 1 :] if not root.is_total]
    if not after or any(
        look.has("has_quantity_and_price", "is_proved_a_line", "is_dated") for look in after
    ):
        return []
    if all(look.has("lacks_the_shape") for look in after):
        return [look.index for look in after]
    if len(after) > MOST_AFTER_TOTAL or any(look.opens_section for look in after):
        return []
    is_final = sheet.is_final_total(roots[place].look.index)
    return [look.index for look in after if is_final or is_derived(rows[look.index].label)]


def is_derived(label: str) -> bool:
    return bool(labels.names_ratio(label) or label.lower().startswith("net "))
