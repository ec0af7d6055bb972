"""What keeps figures that add up from proving a document's total."""

from collections.abc import Iterator

from rnsr_pipeline.records.trade.amounts import SIGNS, Amount
from rnsr_pipeline.records.trade.totals import Reading, Totals, goes_past_a_subtotal


def weaknesses(totals: Totals, best: Reading) -> Iterator[str]:
    """The ways in which a sum could be chance, or could stop short of the total."""
    run, way, total = best.run, best.way or (), best.total
    if best.features["a_cent_out"]:
        reached = (best.subtotal or 0) + sum(term.cents for term in way)
        yield f"its amounts lead to {shown(reached)}, which is not quite {shown(total.cents)}"
    is_subtotal_named = bool(best.printed_subtotal and best.printed_subtotal.role)
    if not is_subtotal_named and (unnamed := [term for term in way if not term.role]):
        yield f"nothing says why {shown(unnamed[0].cents)} is added to its lines"
    if run and (goes_past_a_subtotal(run) or _is_adjustment(run.lines[-1], run.cents)):
        yield "a tax or a discount may be among its lines"
    if way or not run:
        return
    if not run.lines[1:] and not _is_borne_out(totals, best):
        yield "its total only repeats one other amount"
    if not total.role and run.left_out:
        yield f"only some amounts of a column add up to {shown(total.cents)}"
    if total.role == "subtotal":
        yield f"{shown(total.cents)} is called a subtotal, and no total follows"
    if unused := _adjustment_after(totals, best):
        yield f"its total may leave out the {shown(abs(unused.cents))} that is printed after it"


def other_net(totals: Totals, best: Reading) -> Amount | None:
    """A net amount beside a total that is only the sum of the lines, and no tax to explain it."""
    if best.way or any(totals.by_role["tax"]) or any(role == "tax" for role, _ in totals.rates):
        return None
    nets = [
        amount
        for amount in totals.called_total
        if amount.role == "net"
        and not (amount.is_in_text or amount.meaning.unknown)
        and not (best.run and amount in (*best.run.section_totals, *best.run.lines))
    ]
    largest = max(nets, key=lambda amount: abs(amount.cents), default=None)
    return largest if largest and abs(largest.cents) not in (0, abs(best.total.cents)) else None


def shown(cents: int) -> str:
    return f"{cents / 100:,.2f}"


def _is_borne_out(totals: Totals, best: Reading) -> bool:
    """Whether a total of one line is paid, holds its printed tax, or closes a headed list."""
    size = abs(best.total.cents)
    shares = [size * rate / (100 + rate) for role, rate in totals.rates if role == "tax" and rate]
    return (
        bool(best.features["paid_in_full"])
        or any(abs(share - tax) < 1 for share in shares for tax in totals.by_role["tax"])
        or bool(best.run and best.run.is_listed and best.total.role in ("total", "due"))
    )


def _is_adjustment(line: Amount, whole: int) -> bool:
    is_tax = line.role == "tax" and not line.meaning.unknown
    return bool(line.cents) and (is_tax or (line.cents * whole < 0 and not line.label))


def _adjustment_after(totals: Totals, best: Reading) -> Amount | None:
    """One that follows the last printing of the total, and is none of its lines."""
    last = totals.by_value[best.total.cents][-1]
    lines = {abs(line.cents) for line in best.run.lines} if best.run else set()
    later = (a for a in totals.amounts[last.order + 1 :] if a.role in SIGNS and a.role != "tax")
    return next((a for a in later if abs(a.cents) not in {0, *lines} and not a.is_in_text), None)
