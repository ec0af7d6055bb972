"""Read the trade documents in a file."""

from collections.abc import Iterator

from rnsr_pipeline.model.document import Document
from rnsr_pipeline.model.einvoice import EXTRACTOR
from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.form import Item
from rnsr_pipeline.records.trade.amounts import SIGNS, Amount, Role, rates_in, role_of
from rnsr_pipeline.records.trade.columns import Headings
from rnsr_pipeline.records.trade.dates import dates_of
from rnsr_pipeline.records.trade.electronic import read_electronic
from rnsr_pipeline.records.trade.habits import currency_of, date_order_of, sample_of
from rnsr_pipeline.records.trade.headings import Heading
from rnsr_pipeline.records.trade.lines import describe
from rnsr_pipeline.records.trade.model import BILLED, Kind, Place, TradeDocument
from rnsr_pipeline.records.trade.parties import parties_of
from rnsr_pipeline.records.trade.split import Part, split
from rnsr_pipeline.records.trade.totals import Reading, Totals
from rnsr_pipeline.records.trade.verdict import (
    check_pages,
    check_products,
    check_tax,
    judge,
    subtotal_of,
    tax_of,
)
from rnsr_pipeline.tables.type.conventions import conventions_of
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import DecimalMark

MOST_RATES = 3


def read_trade(document: Document) -> list[TradeDocument]:
    if document.pages and document.pages[0].extractor == EXTRACTOR:
        return [read_electronic(document)]
    conventions = conventions_of(document)
    mark = conventions.decimal_mark or ("," if conventions.continental else None)
    found = (_read(part, mark or ".") for part in split(document, mark))
    return [each for each in found if each]


def _read(part: Part, mark: DecimalMark) -> TradeDocument | None:
    heading, amounts = part.heading, _money(part.amounts)
    for order, amount in enumerate(amounts):
        amount.order = order
    headings = Headings(part.forms)
    totals = Totals(amounts, headings, list(dict.fromkeys(_rates(heading)))[:MOST_RATES])
    readings = totals.readings()
    best = readings[0] if readings else None
    kind = _kind(part, totals, best)
    if not (kind or (best and _is_taxed_list(heading, best))):
        return None
    found = TradeDocument(part.forms[0].page.number, part.forms[-1].page.number, kind or "invoice")
    found.is_message = heading.form.page.extractor == "email"
    found.is_untitled = not heading.title or heading.title.meaning.has("number")
    lines = judge(found, totals, readings)
    if found.is_message and found.is_untitled and found.status == "read":
        found.doubt("it may be a message about an invoice, and not one itself")
    figures = [best.total, *filter(None, [best.printed_subtotal]), *lines] if best else []
    if best:
        _note_amounts(found, best, totals)
        check_pages(found, best, sum(bool(form.rows) for form in part.forms), heading.page_count)
    if lines:
        found.lines = describe(lines, headings, mark)
        if not heading.form.page.is_scan and not any(a.role == "discount" for a in amounts):
            check_products(found)
    text = sample_of("\n".join(dict.fromkeys(form.page.text for form in part.forms)))
    if best and not heading.form.page.is_scan:
        check_tax(found, best)
    found.currency = currency_of(figures, heading, text)
    _note_identity(found, heading, text, [a for a in figures if a.form is heading.form], headings)
    if not kind:  # it is listed beside every sum, and is in none
        found.doubt(
            f"nothing says what kind of document it is, so its {found.total:,.2f} is left out"
        )
        found.total = found.subtotal = found.tax = found.balance_due = None
        found.lines, found.places = [], {}
    return found


def _money(figures: list[Amount]) -> list[Amount]:
    """Where amounts are printed with decimals, a bare 3 or 3.5 is a count or a code."""
    plainly = [figure for figure in figures if figure.decimals > 1 or figure.unit]
    is_printed = all(figure.form.printed for figure in figures[:1])
    has_totals = any(figure.role in ("total", "due", "net", "gross") for figure in plainly)
    is_whole = any(figure.unit and not figure.decimals for figure in plainly)
    return plainly if is_printed and has_totals and not is_whole else figures


def _rates(heading: Heading) -> Iterator[tuple[Role, float]]:
    """Those of a tax or a discount, which may be printed without their amounts."""
    for item, meaning in heading.known:
        if (role := role_of(meaning, 0)) in SIGNS and SIGNS[role] and meaning.unknown < 2:
            for other in (item, *heading.form.right_of(item)[:1]):
                yield from ((role, rate) for rate in rates_in(other.text))


def _kind(part: Part, totals: Totals, best: Reading | None) -> Kind | None:
    """None if it only mentions one, or has a title such as "Order" and nothing to do with money."""
    heading, title = part.heading, part.heading.title
    is_proved = best is not None and best.way is not None and bool(best.total.role or best.way)
    if title:
        is_listed = any(map(totals.headings.count_before, totals.amounts[-1:]))
        has_total = best is not None and not (best.total.is_in_text and heading.kind not in BILLED)
        is_sound = is_proved or (is_listed and not title.meaning.unknown)
        if heading.kind in BILLED:
            is_sound |= _is_plain(heading) or (has_total and not title.meaning.unknown)
        return heading.kind if is_sound or (has_total and heading.number) else None
    if best is None or best.total.is_in_text:
        return None
    if totals.is_tendered(abs(best.total.cents)):
        return "receipt"
    if heading.form.page.is_scan and len(part.forms) == 1 and heading.kind not in BILLED:
        is_paid = totals.by_role["tendered"] or totals.by_role["change"]
        is_timed = any(d.kind == "time" for d in data_in(heading.form.page.text))
        if is_paid or (
            dates_of(heading)[0]
            and _has_little_prose(heading)
            and (is_timed or (is_proved and totals.by_role["tax"]))
        ):
            return "receipt"
    return heading.kind if is_proved and heading.number else None


def _is_taxed_list(heading: Heading, best: Reading) -> bool:
    """Whether it is dated, and adds tax to its lines, as little but a bill or a quotation does."""
    is_taxed = any(term.role == "tax" for term in best.way or ())
    return is_taxed and best.run is not None and dates_of(heading)[0] is not None


def _is_plain(heading: Heading) -> bool:
    """Whether it is a bill by its looks alone: a title, a number and a date, and little prose."""
    return bool(heading.number and dates_of(heading)[0]) and _has_little_prose(heading)


def _has_little_prose(heading: Heading) -> bool:
    rows = heading.form.rows
    return 5 * sum(len(row) == 1 and row[0].text.count(" ") > 9 for row in rows) < len(rows)


def _note_amounts(found: TradeDocument, best: Reading, totals: Totals) -> None:
    found.total = best.total.value
    subtotal, printed_subtotal = subtotal_of(best, totals)
    found.subtotal = None if subtotal is None else subtotal / 100
    tax, printed_tax = tax_of(best, totals)
    found.tax = None if tax is None else tax / 100
    due = [a for a in totals.called_total if a.role == "due" and a.order > best.total.order]
    balance = next((a for a in due if a.cents != best.total.cents and not a.is_in_text), None)
    found.balance_due = balance.value if balance else None
    printed = best.total, printed_subtotal, printed_tax, balance
    for name, amount in zip(("total", "subtotal", "tax", "balance_due"), printed, strict=True):
        if amount:
            found.places[name] = Place.of(amount.form, amount.item)


def _note_identity(
    found: TradeDocument, heading: Heading, text: str, figures: list[Amount], headings: Headings
) -> None:
    form = heading.form
    rows = [amount.item.row for amount in figures[2:] or figures]
    rows += [row for own, row in headings.rows if own is form and rows and 0 < min(rows) - row < 5]
    rows += [a.item.row for a in figures[:2] if rows and a.item.row > min(rows)]
    issuer, recipient = parties_of(
        heading, range(min(rows), max(rows) + 1) if rows else range(999, 999)
    )
    date, due_date = dates_of(heading)
    order = heading.number_of("order", is_own=False) if found.kind != "order" else heading.number
    items: dict[str, Item | None] = {
        "issuer": issuer,
        "recipient": recipient,
        "number": heading.number_of(found.kind),
        "order_number": order,
        "date": date,
        "due_date": due_date,
    }
    date_order = date_order_of(text, found.currency)
    for name, item in items.items():
        if item:
            day = read_date(item.text) if name.endswith("date") else None
            setattr(found, name, day.iso(day.proves or date_order) if day else item.text)
            found.places[name] = Place.of(form, item)
    if date and not found.date:
        ambiguity = f"its date, {date.text}, can be read with the day or the month first"
        found.reason = f"{found.reason}; {ambiguity}" if found.reason else ambiguity
    found.is_copy = heading.is_marked("copy")
    found.replaces = heading.replaces.text if heading.replaces else None
    found.is_revision = heading.is_marked("revised") or bool(found.replaces)
    if found.kind == "receipt" and (settled := heading.number_of("invoice", is_own=False)):
        found.settles = settled.text
