"""The checks that a reading of the rows amounts to."""

from collections import Counter
from itertools import islice

from rnsr_pipeline.model.table import Check
from rnsr_pipeline.tables.check.rows.arithmetic import Arithmetic, Fit
from rnsr_pipeline.tables.check.rows.moves import Move
from rnsr_pipeline.tables.check.rows.parse import Parse
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SLIP_DIGITS, Outcome
from rnsr_query.values.currencies import is_currency

MOST_COMPARED = 200  # rows or sums
FIRM_MARGIN = 0.6  # by which a sum with a misread digit must still beat being no sum
FIRM_MARGIN_UNNAMED = 1.0  # a row that is not called a total has more other readings


def sums_of(parse: Parse, sheet: Sheet, arithmetic: Arithmetic) -> list[Move]:
    """Its sums, with each plain "Total" held to the whole of its list."""
    moves = {move.look: move for move in parse.moves() if move.role != "restated"}
    roots = parse.roots()
    for place, root in enumerate(roots):
        move = moves.get(root.look)
        if move is None or not sheet.is_final_total(root.look.index):
            continue
        since = move.nodes[0].look.index if move.nodes else root.look.index
        skipped = [n for n in roots[:place] if n.look.index > since and not n.is_total]
        group = skipped or root.last(root.group_size)[:-1]
        if move.role == "stated" and place == 0 and roots[2:]:
            nodes = roots[1:]
        elif move.role == "sum" and move.fit and group and len(move.fit.outcomes) == 1:
            if any(node.is_total for node in move.nodes):
                continue  # what stands before a list with its own subtotal is no part of it
            nodes = sorted([*group, *move.nodes], key=lambda node: node.look.index)
        else:
            continue
        fit = arithmetic.fit(root.look.series, [(node.look.series, 1) for node in nodes])
        moves[root.look] = Move("sum", root.look, move.score, fit, tuple(nodes), is_expected=True)
    found = [move for move in moves.values() if move.fit]
    _excuse_rates([move.fit for move in found if move.fit], sheet)
    return found


def _excuse_rates(fits: list[Fit], sheet: Sheet) -> None:
    """A column that fails several sums which hold in the others is of rates."""
    shown = [fit for fit in fits if len(fit.failed) < len(fit.outcomes)]
    failed = Counter(o.position for fit in shown for o in fit.failed)
    far_out = {o.position for fit in shown for o in fit.failed if not o.is_slip}
    passed = Counter(o.position for fit in shown for o in fit.outcomes if o.passed)
    rates = {
        col
        for col, count in failed.items()
        if count > 1 + passed[col]
        and (col in far_out or count > 3)
        and not any(is_currency(v[col].unit) for v in sheet.values.values() if col in v)
    }
    for fit in shown if rates else ():
        fit.is_excused = any(outcome.position in rates for outcome in fit.failed)
        fit.averaged += [outcome for outcome in fit.outcomes if outcome.position in rates]
        fit.outcomes = [outcome for outcome in fit.outcomes if outcome.position not in rates]
        fit.failed = [outcome for outcome in fit.failed if outcome.position not in rates]


def checks_of(sums: list[Move], sheet: Sheet, arithmetic: Arithmetic) -> list[Check]:
    firm = {move.look.series: _firm_columns(move, arithmetic) for move in sums}
    for move in sums if len(sums) < MOST_COMPARED else ():
        firm[move.look.series] -= _columns_with_a_twin(move, sheet)
    checks = []
    for move in sums:
        assert move.fit
        fit, row = move.fit, move.look.index
        kind, source = _described(move, fit, sheet)
        for outcome in fit.outcomes:
            col = outcome.position
            terms = [
                (*sheet.printed_at(s.index, col), sign) for s, sign in fit.terms if col in s.values
            ]
            # A misread subtotal that is not recognised can be stepped over.
            covers = all(
                col in firm[s]
                for s in (fit.total, *(t for t, _ in fit.terms))
                if s in firm and col in s.values
            )
            checks.append(
                sheet.check(kind, sheet.printed_at(row, col), terms, outcome, source, covers)
            )
            checks[-1].is_meant = not outcome.passed and _is_meant(move, fit, outcome)
    return checks


def _described(move: Move, fit: Fit, sheet: Sheet) -> tuple[str, str]:
    first, count = fit.terms[0][0], len(fit.terms)
    if move.role == "product":
        return "product", ""
    kind = "difference" if fit.subtracted else "total"
    if move.nodes and move.nodes[0].look.has("says_balance", "says_opening") and count > 1:
        kind = "roll_forward"
    side = "above" if first.index < move.look.index else "below"
    if move.role == "category":
        return kind, f"the {count} rows of its category give"
    less = f", less {sheet.named(term.index for term in fit.subtracted)}," * bool(fit.subtracted)
    added = count - len(fit.subtracted)
    if count == 1:
        return kind, f"the row {side} it is"
    return (
        kind,
        f"the {added} rows {side} it{less} give" if added > 1 else f"the row {side} it{less} gives",
    )


def _columns_with_a_twin(move: Move, sheet: Sheet) -> set[int]:
    """Where a short sum's row is printed twice, the other copy can stand in for a misread one."""
    fit = move.fit
    if not fit or len(fit.terms) > 2 or move.look.has("says_only_total", "says_total"):
        return set()
    own = {series.index: series.numbers for series in (fit.total, *(t for t, _ in fit.terms))}
    others = [
        {col: value.number for col, value in values.items()}
        for row, values in islice(sheet.values.items(), MOST_COMPARED)
        if row not in own
    ]
    return set(fit.total.numbers) if any(row in others for row in own.values()) else set()


def _firm_columns(move: Move, arithmetic: Arithmetic) -> set[int]:
    """Those in which one misread digit would fail the sum, and not hide it."""
    fit = move.fit
    if move.role != "sum" or not fit or fit.failed or (fit.is_excused and not move.look.is_marked):
        return set()
    if len(fit.terms) == 1 and not move.look.has("says_only_total", "says_total", "says_carried"):
        return set()
    leads = arithmetic.leads(fit.total)
    is_tried = (
        move.is_expected and move.look.is_marked and len(fit.subtracted) in (0, len(fit.terms) - 1)
    )
    is_named = move.look.has("says_only_total", "says_total", "says_closing", "says_carried")
    rest = move.score - fit.score - move.floor
    return {
        outcome.position
        for outcome in fit.outcomes
        if (is_tried or len(fit.evidence) > 2 or (move.look.is_marked and len(leads) > 1))
        and rest + fit.score_if(outcome) > (FIRM_MARGIN if is_named else FIRM_MARGIN_UNNAMED)
        and arithmetic.is_enforced(outcome, fit)
    }


def suspicion_in(rivals: list[Parse], sheet: Sheet) -> str:
    """A figure that is out by just one digit, if a reading that is nearly as likely is right."""
    for move in (move for rival in rivals for move in rival.moves()):
        fit = move.fit
        if fit and len(fit.failed) == 1 < len(fit.terms) and fit.failed[0].is_exact_slip:
            outcome = fit.failed[0]
            if outcome.agreement > SLIP_DIGITS:
                row, col = sheet.printed_at(move.look.index, outcome.position)
                due, printed = (sheet.shown(col, n) for n in (outcome.computed, outcome.printed))
                return f"if {sheet.named([row])} is a total, it should be {due}, not {printed}"
    return ""


def _is_meant(move: Move, fit: Fit, outcome: Outcome) -> bool:
    """The same rows add up in another column, or it is a plain list under the word "Total"."""
    if sum(fit.evidence.values()) > 3:
        return outcome.is_slip or not outcome.is_among_terms
    is_plain_list = len(fit.terms) > 1 and not any(node.is_total for node in move.nodes)
    is_close = outcome.is_slip or abs(outcome.printed - outcome.computed) < 0.1 * abs(
        outcome.printed
    )
    return move.look.has("says_only_total") and is_plain_list and is_close
