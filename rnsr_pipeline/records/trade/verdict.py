"""Whether the best reading of a document's amounts is proved, only read, or in doubt."""

from math import log10

from rnsr_pipeline.records.trade.amounts import SIGNS, Amount, rates_in
from rnsr_pipeline.records.trade.columns import AMOUNT_HEADINGS, Run
from rnsr_pipeline.records.trade.model import TradeDocument
from rnsr_pipeline.records.trade.proof import other_net, shown, weaknesses
from rnsr_pipeline.records.trade.totals import Reading, Totals
from rnsr_pipeline.records.weights import CLOSE_SECOND


def judge(found: TradeDocument, totals: Totals, readings: list[Reading]) -> list[Amount]:
    """Sets its status, and returns its lines."""
    if not readings:
        found.doubt("no total was found")
        return []
    best = readings[0]
    total, run = best.total, best.run
    is_proved = best.way is not None or totals.is_tendered(abs(total.cents))
    found.status = "proved" if is_proved else "read"
    if run and best.way is None and not is_proved:
        found.doubt(
            f"its lines add up to {shown(run.cents)}, and nothing printed leads from that to its"
            f" total of {shown(total.cents)}"
        )
    elif not run and (listed := _unproved_lines(totals, best)):
        wanted = total.cents if best.subtotal is None else best.subtotal
        problem = f"its lines add up to {shown(listed.cents)}, not {shown(wanted)}"
        if total.form.page.is_scan and is_proved:  # OCR has lost a line, more likely than not
            found.reason = f"as scanned, {problem}"
        else:
            found.doubt(problem)
            run = listed
    # What labelled terms lead on from is a step on the way, and no rival.
    is_led = bool(best.way) and all(term.role for term in best.way or ())
    settled = {total.cents, best.subtotal if is_led else None}
    rivals = (other for other in readings if other.total.cents not in settled)
    rival = next((r for r in rivals if not totals.is_balance(r.total, total.cents)), None)
    later = [amount for amount in best.unexplained if amount.order > total.order]
    if rival and best.score - rival.score < CLOSE_SECOND:
        found.doubt(f"its total may be {shown(rival.total.cents)} instead")
    elif later and not totals.is_tendered(abs(total.cents)):
        label = later[0].label.strip(" :") or "a total"
        found.doubt(f'it also gives "{label}" as {shown(later[0].cents)}')
    elif best.features["tax_is_left_over"]:
        found.doubt("no total with its tax was found")
    elif best.features["discount_is_left_over"] and not best.way:
        found.doubt("no total after its discount was found")
    elif not (
        total.role
        or is_led
        or (run and run.is_listed and run.lines[1:] and not best.way and total.decimals)
    ):
        found.doubt(f"nothing says that {shown(total.cents)} is its total")
    if found.status == "proved" and not totals.is_tendered(abs(total.cents)):
        if net := other_net(totals, best):
            found.doubt(f"it also gives a net amount of {shown(net.cents)}")
        elif weakness := next(weaknesses(totals, best), None):
            found.status, found.reason = "read", weakness
    return run.lines if run else []


def check_pages(found: TradeDocument, best: Reading, read: int, printed: int) -> None:
    """A sum of lines may be that of a page. Only tax or a word such as "due" closes a document."""
    if read < printed and not (best.way or best.total.role == "due"):
        found.doubt(f"only {read} of its {printed} pages {'was' if read == 1 else 'were'} found")


def check_products(found: TradeDocument) -> None:
    """One line whose quantity and price do not give its amount, where those of the others do."""
    priced = [
        (number, line, abs(line.quantity * line.unit_price))
        for number, line in enumerate(found.lines, 1)
        if line.quantity and line.unit_price and line.amount
    ]
    # A price that is printed to the cent may be half a cent out for each unit.
    wrong = [
        (number, line, product)
        for number, line, product in priced
        if abs(product - abs(line.amount)) > 0.011 + 0.005 * abs(line.quantity or 0)
    ]
    if len(wrong) == 1 and len(priced) == len(found.lines) > 2:
        number, line, product = wrong[0]
        share = abs(line.amount) / product
        is_discounted = share < 1 and abs(round(200 * share) / 200 - share) * product < 0.011
        if not is_discounted and abs(log10(share) - round(log10(share))) > 1e-3:  # or priced by 100
            factors = f"{line.quantity:g} at {line.unit_price:,g}"
            found.doubt(f"line {number} is {factors}, which is not {line.amount:,.2f}")


def check_tax(found: TradeDocument, best: Reading) -> None:
    """Some lines may be exempt, so only a tax that is above its rate's share is a fault."""
    terms = best.way or ()
    for term in terms:
        if term.role == "tax" and (tax := term.amount):
            row = [item for item in tax.form.rows[tax.item.row] if item.x0 <= tax.item.x0]
            rates = [rate for item in row for rate in rates_in(item.text)]
            most = abs(best.subtotal or 0) + sum(abs(t.cents) for t in terms if t is not term)
            rounding = len(found.lines) + 2  # the tax of each line may have been rounded up
            if len(rates) == 1 and 0 < rates[0] / 100 * most + rounding < abs(term.cents):
                found.doubt(f"its tax of {shown(abs(term.cents))} is more than {rates[0]:g}%")


def _unproved_lines(totals: Totals, best: Reading) -> Run | None:
    """A column that is plainly the lines, though it adds up to nothing that is printed."""
    closing = best.printed_subtotal or best.total
    runs = [
        run
        for run in totals.runs
        if not run.printed
        and run.heading
        and run.heading.has(*AMOUNT_HEADINGS)
        and not run.heading.has("tax", "discount")
        and not any(line.role and not line.meaning.unknown for line in run.lines)
        and run.lines[-1].order < closing.order
    ]
    return max(runs, key=lambda run: len(run.lines), default=None)


def subtotal_of(best: Reading, totals: Totals) -> tuple[int | None, Amount | None]:
    """In cents, and where it is printed. Where nothing proves one, its label must do."""
    if best.subtotal is not None:
        return best.subtotal, best.printed_subtotal
    earlier = totals.amounts[: best.total.order]
    called = (a for a in earlier if a.role in ("subtotal", "gross", "net") and not a.is_in_text)
    if printed := next((amount for amount in called if amount.decimals or amount.unit), None):
        return printed.cents, printed
    if any(amount.role in SIGNS and amount.cents for amount in earlier):
        return None, None
    return best.total.cents, best.total


def tax_of(best: Reading, totals: Totals) -> tuple[int | None, Amount | None]:
    """In cents, and where it is printed. It may be included in the lines, and not added to them."""
    added = [term for term in best.way or () if term.role == "tax"]
    printed = [
        amount
        for amount in totals.amounts
        if amount.role == "tax"
        and 3 * abs(amount.cents) < abs(best.total.cents)
        and not (best.run and best.run.surrounds(amount))
    ]
    if added:
        cents = sum(term.cents for term in added)
    elif parts := sorted({amount.cents for amount in printed}, key=abs):
        cents = parts[-1] if sum(parts[:-1]) == parts[-1] else sum(parts)
    else:
        return None, None
    return cents, next((amount for amount in printed if abs(amount.cents) == abs(cents)), None)
