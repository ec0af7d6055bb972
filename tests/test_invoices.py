"""Reading one invoice: its values, their places, and what proves them."""

import io
import re
from collections import Counter
from dataclasses import replace
from email.message import EmailMessage

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnsr_pipeline.records.labelled.data import data_in
from rnsr_pipeline.records.labelled.fields import find_fields
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_query import open_corpus
from tests.conftest import shared_corpus
from tests.documents import Pdf, read, tables_of
from tests.generator.invoices import layout_of, make, scoring
from tests.generator.invoices.renderers.pdf import draw, lay_out
from tests.generator.invoices.renderers.pdf.blocks import Block
from tests.invoice_files import cii, draw_invoice, invoice, ubl

NET = ("Subtotal", 2255)


def only(data, reader="pdf"):
    (found,) = read_trade(read(reader, data))
    return found


def test_generated_invoices_in_five_languages(tmp_path_factory):
    samples = [make(seed) for seed in range(96)]
    path = shared_corpus(tmp_path_factory, {sample.name: sample.content for sample in samples})
    scores, extras = scoring.score_corpus(path, samples)
    assert extras == []
    assert all(score.is_right("total") for score in scores if score.is_proved)
    for field in scoring.FIELDS:
        assert scoring.share_right(scores, field) >= (0.98 if field == "total" else 0.94), field
    with open_corpus(path) as corpus:
        assert not any(corpus.check().values())


# Seeds 74 and 176 have a boxed table of totals beside an unruled summary of tax.
@pytest.mark.parametrize("seed", [*range(40), 74, 176])
def test_every_word_that_is_drawn_is_in_its_pages_text(seed):
    layout = layout_of(seed)
    drawn = lay_out(make(seed).invoices[0], layout)
    document = read("pdf", draw(drawn, layout.drawing_order))
    for page, found in zip(drawn, document.pages, strict=True):
        words = Counter(word for text in page.texts for word in text.text.split())
        assert not words - Counter(found.text.split())
    assert all(cell.text == cell.text.strip() for grid in document.grids for cell in grid.cells)


@pytest.mark.parametrize(
    ("foot", "tax", "total", "balance"),
    [
        ([NET, ("VAT 20%", 451), ("Total", 2706)], 451, 2706, None),
        ([("V.A.T.", 451), ("Total", 2706)], 451, 2706, None),
        ([NET, ("Discount", 255), ("Freight", 20), ("Total", 2020)], None, 2020, None),
        ([NET, ("Eco-Fund", 5), ("Total", 2260)], None, 2260, None),
        ([("Gross total", 2255), ("Commission", 255), ("Net amount due", 2000)], None, 2000, None),
        ([("Total", 2255), ("of which VAT", 375.83)], 375.83, 2255, None),
        ([("Total", 2255), ("Deposit paid", 255), ("Balance due", 2000)], None, 2255, 2000),
        ([("Total", 2255), ("Paid", 2255), ("Balance due", 0)], None, 2255, 0),
        ([("New charges", 2255), ("Previous balance", 45), ("Total due", 2300)], None, 2255, 2300),
        ([("Total", 2255), ("Withholding", 451), ("Amount payable", 1804)], None, 1804, None),
        ([("Total", 2255), ("If paid in 10 days", 2209.9)], None, 2255, None),
    ],
)
def test_the_total_is_what_this_document_bills(foot, tax, total, balance):
    found = only(invoice(foot=foot))
    assert (found.subtotal, found.tax, found.total) == (2255, tax, total)
    assert (found.balance_due, found.status) == (balance, "proved")
    assert [(x.description, x.quantity, x.unit_price, x.amount) for x in found.lines] == [
        ("Design", 10, 85.5, 855),
        ("Build", 20, 70, 1400),
    ]


@pytest.mark.parametrize(
    ("foot", "total", "reason"),
    [
        ([("Total", 2525)], 2525, "its lines add up to 2,255.00, not 2,525.00"),
        ([NET, ("VAT 20%", 451), ("Total", 2760)], 2760, "nothing printed leads from that"),
        ([("Subtotal", 2000), ("VAT", 400), ("Total", 2400)], 2400, "2,255.00, not 2,000.00"),
        ([NET, ("VAT 20%", 451)], 2255, "no total with its tax"),
    ],
)
def test_figures_that_do_not_add_up_are_doubted(foot, total, reason):
    found = only(invoice(foot=foot))
    assert (found.total, found.status) == (total, "doubtful")
    assert reason in found.reason


@pytest.mark.parametrize(
    ("options", "status", "reason"),
    [
        ({"foot": [("Total", 2255.02)]}, "read", "not quite 2,255.02"),
        ({"foot": [NET]}, "read", "no total follows"),
        ({"foot": [("Page total", 2255)]}, "doubtful", "no total was found"),
        ({"foot": [("Total", 2255), ("Commission", 255)]}, "read", "may leave out the 255.00"),
        ({"foot": [("Total", 2255), ("Net", 1916.75)]}, "doubtful", "net amount of 1,916.75"),
        ({"more": ["Page 1 of 3"]}, "doubtful", "only 1 of its 3 pages"),
    ],
)
def test_lines_that_add_up_do_not_prove_that_their_sum_is_the_total(options, status, reason):
    found = only(invoice(**options))
    assert found.status == status
    assert reason in found.reason


def test_an_amount_that_is_printed_twice_proves_nothing():
    pdf = Pdf().text(60, 60, "Invoice", size=18).text(60, 90, "Number: 1042")
    found = only(pdf.rows(120, [["Retainer", "", "", "40.00"], ["Total", "", "", "40.00"]]).bytes())
    assert (found.total, found.status) == (40, "read")


@pytest.mark.parametrize("seed", [14, 26, 40, 48, 58, 82, 91, 119])
def test_an_invoice_that_has_lost_an_amount_is_not_proved_wrongly(seed):
    (drawn,), layout = make(seed).invoices, layout_of(seed)
    pages = lay_out(drawn, layout)
    amounts = [text for page in pages for text in page.texts if re.search(r"[.,]\d\d", text.text)]
    for lost in amounts[-4:]:
        marks = (tuple(mark for mark in page.content.marks if mark is not lost) for page in pages)
        cut = [replace(page, content=Block(0, own)) for page, own in zip(pages, marks, strict=True)]
        for found in read_trade(read("pdf", draw(cut, layout.drawing_order))):
            figures = abs(found.subtotal or 0), abs(found.total or 0)
            assert found.status != "proved" or figures == (
                float(drawn.subtotal),
                float(drawn.total),
            )


def test_a_line_whose_price_does_not_give_its_amount_is_doubted():
    rows = [["Nails", "2", "5.00", "10.00"], ["Glue", "3", "2.88", "17.64"]]
    rows += [["Tape", "4", "1.00", "4.00"], ["Total", "", "", "31.64"]]
    pdf = Pdf().text(60, 60, "Invoice", size=18)
    found = only(pdf.rows(100, [["Description", "Qty", "Price", "Amount"], *rows]).bytes())
    assert found.reason == "line 2 is 3 at 2.88, which is not 17.64"


def test_words_of_totals_in_a_description_do_not_make_a_total():
    lines = [("Total station hire", 3, 40), ("Tax advice", 2, 150), ("Delivery", 1, 25)]
    found = only(invoice(lines=lines))
    assert ([line.amount for line in found.lines], found.tax) == ([120, 300, 25], None)


def test_a_struck_line_is_left_out():
    pdf = draw_invoice(Pdf(), foot=[("Total", 1400)]).rule(483, 233, 521, 233)
    found = only(pdf.bytes())
    assert ([line.amount for line in found.lines], found.status) == ([1400], "proved")


def test_each_value_has_its_place(build):
    corpus = build({"a.pdf": invoice(foot=[NET, ("VAT 20%", 451), ("Total", 2706)])})
    printed = "substr(text, char_start + 1, char_end - char_start)"
    query = f"SELECT name, {printed} FROM trade_places JOIN pages USING (doc_id, page) WHERE bbox"
    assert dict(corpus.sql(f"{query} NOT NULL").rows) == {
        "issuer": "Alder Ltd",
        "recipient": "Brook Ltd",
        "number": "INV-1",
        "date": "3 March 2025",
        "subtotal": "£2,255.00",
        "tax": "£451.00",
        "total": "£2,706.00",
    }


@pytest.mark.parametrize(
    ("sign", "more", "date"),
    [
        ("£", [], "2025-04-03"),
        ("$", ["Dayton, OH 45402"], "2025-03-04"),
        ("$", ["Due: 17/04/2025"], "2025-04-03"),
        ("", [], None),
    ],
)
def test_day_and_month_are_told_apart_or_left_open(sign, more, date):
    found = only(invoice(date="03/04/2025", sign=sign, more=more))
    assert found.date == date
    assert date or "day or the month first" in found.reason


def test_a_file_may_hold_several_and_a_copy_of_one():
    pdf = Pdf()
    for number in ("A-1", "A-2", "A-2"):
        draw_invoice(pdf, number=number).page()
    found = read_trade(read("pdf", pdf.bytes()))
    assert [(each.number, each.page_start) for each in found] == [
        ("A-1", 1),
        ("A-2", 2),
        ("A-2", 3),
    ]


def test_a_till_receipt_is_proved_by_its_change():
    text = "CORNER SHOP\n12/03/2024 10:15\nMILK   1.2O\nTOTAL   £3.45\nCASH   5.00\nCHANGE   1.55"
    found = only(text.encode(), "text")
    assert (found.kind, found.total, found.status) == ("receipt", 3.45, "proved")


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        ("delimited", "Invoice no,Date,Total\nA-1,2025-01-02,10.00\nA-2,2025-01-03,20.00\n"
         "A-3,2025-01-04,5.00\nTotal,,35.00"),
        ("text", "Re: Invoice A-17\n\nWe dispute the total of £2,000.00 on this invoice, since the"
         " work was never finished."),
        ("text", "ORDER\n\nThe defendant shall pay the claimant's costs of £4,000.00 in 14 days."),
        ("text", "Budget\nRent   900.00\nInvoices   100.00\nTotal   1,000.00"),
    ],
    ids=["register", "letter", "court order", "budget"],
)  # fmt: skip
def test_what_only_mentions_invoices_is_none(reader, text):
    assert read_trade(read(reader, text.encode())) == []


def test_an_invoice_with_no_total_is_listed(build):
    bare = Pdf().text(60, 60, "Invoice", size=18).rows(90, [["No: B-2"], ["Date: 3 May 2025"]])
    corpus = build({"a.pdf": invoice(), "b.pdf": bare.bytes()})
    result = corpus.sql("SELECT SUM(total) FROM invoices")
    assert result.rows == [(2255,)]
    assert "these look like invoices but gave no total: b.pdf" in result.notes
    assert corpus.sql("SELECT path FROM gaps").rows == [("b.pdf",)]


def test_a_taxed_list_of_no_known_kind_is_listed_and_not_added():
    found = only(invoice(title="Számla", foot=[NET, ("VAT", 451), ("Total", 2706)]))
    assert (found.total, found.status) == (None, "doubtful")
    assert "so its 2,706.00 is left out" in found.reason


def with_attachment(pdf_bytes, name, data):
    pdf, out = pypdfium2.PdfDocument(pdf_bytes), io.BytesIO()
    pdf.new_attachment(name).set_data(data)
    pdf.save(out)
    return out.getvalue()


def test_electronic_invoices_are_read_exactly(build):
    corpus = build({"c.xml": cii(), "u.xml": ubl("CreditNote"), "other.xml": "<a>1</a>"})
    columns = "issuer, number, date, currency, tax, total, balance_due, status"
    assert corpus.sql(f"SELECT {columns} FROM invoices ORDER BY doc_id").rows == [
        ("Alder Limited", "INV-1", "2025-03-03", "GBP", None, 2255, None, "proved"),
        ("de Els BV", "U-7", "2025-04-01", "EUR", -21, -121, -100, "proved"),
    ]
    lines = "SELECT description, quantity, unit_price, amount FROM invoice_lines WHERE doc_id = 'u'"
    assert corpus.sql(lines).rows == [("Total: care plan", -4, 25, -100)]
    assert "Goods stay ours" in corpus.page("c", 2)
    skipped = "SELECT path FROM documents WHERE status = 'skipped'"
    assert corpus.sql(skipped).rows == [("other.xml",)]


def test_an_electronic_invoice_is_read_in_an_envelope_and_through_comments():
    inner = ubl().decode("utf-16").partition("?>")[2].replace(">121<", "><!-- gross -->121<")
    found = only(
        f"<StandardBusinessDocument>{inner}</StandardBusinessDocument>".encode(), "einvoice"
    )
    assert (found.number, found.total, found.status) == ("U-7", 121, "proved")


def test_xml_is_checked_against_the_print_and_counted_once(build):
    other = cii("INV-2", total="2265.00", first="865.00")
    corpus = build(
        {
            "same.pdf": with_attachment(invoice(), "factur-x.xml", cii()),
            "loose.xml": cii().replace(b"Goods", b"The goods"),
            "differs.pdf": with_attachment(invoice(number="INV-2"), "factur-x.xml", other),
        }
    )
    assert corpus.sql("SELECT doc_id, total, status, reason FROM invoices ORDER BY 1").rows == [
        (
            "differs",
            2255,
            "doubtful",
            "its XML gives the total as 2,265.00, and its print as 2,255.00",
        ),
        ("same", 2255, "proved", None),
    ]


def test_a_message_that_announces_its_attachment_is_not_a_second_invoice(build):
    message = EmailMessage()
    message["From"], message["Subject"] = "Billing <billing@alder.example>", "Your bill"
    message.set_content("Invoice INV-1\n\nAmount due: £2,255.00\n")
    message.add_attachment(invoice(), "application", "pdf", filename="a.pdf")
    corpus = build({"mail.eml": message.as_bytes()})
    assert corpus.sql("SELECT count(*), count(replaced_by) FROM trade_documents").rows == [(2, 1)]
    assert corpus.sql("SELECT issuer, total FROM invoices").rows == [("Alder Ltd", 2255)]


def test_labels_in_a_sentence_above_and_in_other_languages():
    pdf = Pdf()
    pdf.text(60, 140, "Rechnung Nr. R-17 vom 08.10.2025")
    pdf.rows(200, [["Fecha", "Nº de pedido"], ["13/05/2025", "4471"]], (60, 200), left=2)
    fields = find_fields(pdf.read())
    found = {field.key: field.value.date or field.text for field in fields}
    assert found.items() >= {
        "Rechnung Nr.": "R-17",
        "vom": "2025-10-08",
        "Fecha": "2025-05-13",
        "Nº de pedido": "4471",
    }.items()  # fmt: skip
    assert all(field.box and 0.5 <= field.confidence <= 1 for field in fields)


@given(st.text("0123456789 .,:/-()$€%AZaz#", max_size=40))
def test_the_data_of_any_phrase_lie_apart_and_within_it(text):
    edges = [edge for datum in data_in(text) for edge in (datum.start, datum.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


words = st.sampled_from(
    ["Invoice", "Total", "VAT 20%", "No:", "Date", "Qty", "Amount", "To:", "Acme Ltd", "Cash", "1",
     "12.50", "-3,00 €", "(4.00)", "25.00", "0.00", "3/4/2025", ":", "#", "Change", "A-1", ""]
)  # fmt: skip


@given(st.lists(st.lists(words, min_size=4, max_size=4), min_size=1, max_size=12))
def test_any_page_of_invoice_words_is_read_with_places_that_resolve(rows):
    document = Pdf().rows(60, rows).read()
    for found in read_trade(document):
        text = document.pages[0].text
        for line in found.lines:
            assert str(int(abs(line.amount))) in text[line.place.char_start : line.place.char_end]
        assert found.status != "proved" or found.total is not None


def test_a_charge_that_bears_no_tax_is_no_tax():
    foot = [NET, ("VAT at 20%", 451), ("Disbursements (no VAT)", 45), ("Total", 2751)]
    found = only(invoice(foot=foot))
    assert (found.subtotal, found.tax, found.total, found.status) == (2255, 451, 2751, "proved")


def test_an_old_debt_under_the_total_is_in_the_balance_and_no_doubt():
    foot = [NET, ("VAT", 451), ("Total", 2706), ("Brought forward", 100), ("Total to pay", 2806)]
    found = only(invoice(foot=foot))
    assert (found.total, found.balance_due, found.status) == (2706, 2806, "proved")


def test_a_subtotal_with_an_unknown_label_and_its_postage_are_no_lines_of_the_table():
    rows = [["Description", "Qty", "Unit price", "Amount"], ["Hook", "2", "389.00", "778.00"]]
    rows += [["Gear kit", "1", "612.75", "612.75"], ["", "", "WARES", "$1,390.75"]]
    rows += [["", "", "POSTAGE", "$144.20"], ["", "", "TOTAL", "$1,534.95"]]
    (table,) = tables_of(read("pdf", Pdf().rows(200, rows).bytes()))
    assert table.trust == "trusted" and [row.kind for row in table.rows].count("item") == 2


def test_a_case_number_is_no_time_of_day():
    times = [d for d in data_in("Case 2:24-cv-01234, heard at 10:30") if d.kind == "time"]
    assert [(d.start, d.end) for d in times] == [(29, 34)]
