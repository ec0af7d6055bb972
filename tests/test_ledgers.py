"""Invoices together: what counts, what a sum says, and reviews."""

import json

import pytest

from rnsr_query.errors import SqlError
from tests.documents import PROSE
from tests.invoice_files import invoice

TOTAL = "SELECT SUM(total) FROM invoices"
SMALLER = [("Design", 10, 85.5)]
MISPRINTED = {"foot": [("Total", 2525)]}


@pytest.mark.parametrize(
    ("second", "total"),
    [
        ({"number": "INV-2", "lines": SMALLER}, 3110),
        ({"title": "Credit note", "number": "CN-1", "lines": SMALLER}, 1400),
        ({"title": "Credit note", "number": "CN-1", "lines": [("Design", -10, 85.5)]}, 1400),
        ({"title": "Quotation", "number": "Q-1"}, 2255),
        ({"title": "Pro forma invoice", "number": "P-1"}, 2255),
        ({"title": "Purchase order", "number": "PO-1"}, 2255),
        ({"title": "Statement of account", "number": "S-1"}, 2255),
        ({"title": "Revised invoice", "lines": SMALLER}, 855),
        ({"title": "Revised invoice", "number": "INV-1-R1", "lines": SMALLER}, 855),
        ({"date": "9 March 2025", "issuer": "ALDER LIMITED", "lines": SMALLER}, 855),
        ({"title": "Invoice (copy)"}, 2255),
        ({"number": "INV-9", "more": ["Replaces invoice INV-1"], "lines": SMALLER}, 855),
        ({"title": "Receipt", "number": "R-4", "more": ["Invoice no: INV-1"]}, 2255),
        ({"issuer": "Cedar Ltd", "lines": SMALLER}, 3110),
        ({"date": "3 March 2026"}, 4510),
    ],
)
def test_what_counts_as_billed(build, second, total):
    corpus = build({"a.pdf": invoice(), "b.pdf": invoice(**second)})
    assert corpus.sql(TOTAL).rows == [(total,)]
    assert corpus.sql("SELECT SUM(amount) FROM invoice_lines").rows == [(total,)]


def test_two_versions_in_no_known_order_are_a_doubt(build):
    corpus = build({"a.pdf": invoice(), "b.pdf": invoice(lines=SMALLER)})
    assert "may be the later version" in corpus.sql(TOTAL).notes[1]


def test_monthly_bills_under_one_account_number_all_count(build):
    months = enumerate(["3 March 2025", "3 April 2025", "3 May 2025"], 1)
    corpus = build({f"{n}.pdf": invoice(date=day, lines=[("Power", n, 10)]) for n, day in months})
    result = corpus.sql(TOTAL)
    assert result.rows == [(60,)]
    assert "2 pairs of them may be one bill twice; see rnsr duplicates" in result.notes


def test_a_sum_says_what_it_covers_and_never_mixes_currencies(build):
    corpus = build(
        {
            "a.pdf": invoice(),
            "b.pdf": invoice(number="INV-2", issuer="ALDER LTD", **MISPRINTED),
            "c.pdf": invoice(number="7", issuer="Birke GmbH", sign="€", date="4 March 2025"),
        }
    )
    with pytest.raises(SqlError, match="add EUR to GBP; use GROUP BY currency"):
        corpus.sql(TOTAL)
    result = corpus.sql("SELECT issuer, currency, SUM(total) FROM invoices GROUP BY 1, 2")
    assert result.rows == [("Alder Ltd", "GBP", 4780), ("Birke GmbH", "EUR", 2255)]
    assert result.notes == [
        "the sum covers 3 documents: 2 proved, 1 doubtful",
        "the sum includes doubtful documents: b.pdf (its lines add up to 2,255.00, not 2,525.00)",
    ]
    assert corpus.sql(f"{TOTAL} WHERE doc_id = 'a'").notes == [
        "the sum covers 1 document: 1 proved"
    ]
    with pytest.raises(SqlError, match="a join repeats rows"):
        corpus.sql(f"{TOTAL} i JOIN invoice_lines USING (trade_id) WHERE i.currency = 'GBP'")
    assert "- invoices(" in corpus.overview()


def test_a_sum_of_a_family_names_what_is_not_billed(build):
    corpus = build(
        {
            "a.pdf": invoice(),
            "c.pdf": invoice(title="Credit note", number="CN-1", lines=SMALLER),
            "q.pdf": invoice(title="Quotation", number="Q-1"),
        }
    )
    family = corpus.manifest["families"][0]["family"]
    for query in (f"SELECT SUM(amount) FROM {family}", "SELECT SUM(total) FROM trade_documents"):
        assert any("c.pdf (credit note), q.pdf (quotation)" in n for n in corpus.sql(query).notes)
    assert corpus.sql(f"SELECT SUM(amount) FROM {family} WHERE _doc_id = 'q'").notes == []


def test_duplicates_lists_pairs_with_their_reasons(build, rnsr):
    corpus = build(
        {
            "a.pdf": invoice(),
            "a again.pdf": invoice(),
            "b.pdf": invoice(date="3 March 2026"),
            "c.pdf": invoice(number="INV-2"),
        }
    )
    found = json.loads(rnsr("duplicates", corpus.path, "--json").output)
    assert [(p["path"], p["other_path"], p["reason"], p["both_count"]) for p in found] == [
        ("a.pdf", "b.pdf", "the same issuer, number and amount, in two years", True),
        ("a.pdf", "c.pdf", "the same issuer, date and amount", True),
        ("a.pdf", "a again.pdf", "identical files", False),
    ]
    assert "b.pdf (INV-1, 2026-03-03, 2,255.00 GBP)" in rnsr("duplicates", corpus.path).output


def test_two_peoples_copies_of_a_form_are_not_versions(build):
    def contract(name, title="Agreement"):
        clauses = "\n".join(f"{n}. In part {n} {PROSE}" for n in range(1, 12))
        fees = "| Item | Fee |\n|---|---|\n| Setup | 10.00 |\n| Care | 20.00 |\n| Total | 30.00 |"
        return f"# {title}\n\nBetween Alder Ltd and {name}.\n\n{clauses}\n\n{fees}\n"

    files = {"a.md": contract("Ines Marlow"), "b.md": contract("Tomas Renner")}
    corpus = build(files | {"c.md": contract("Ines Marlow", "Draft Agreement")})
    assert [(p["path"], p["other_path"]) for p in corpus.duplicates()] == [("a.md", "c.md")]
    copies = "SELECT doc_id FROM source_tables WHERE near_duplicate_of NOT NULL"
    assert corpus.sql(copies).rows == [("c",)]


def test_a_doubtful_invoice_is_shown_corrected_and_kept(build, rnsr, tmp_path):
    path = build({"a.pdf": invoice(**MISPRINTED)}).path
    rnsr("report", path)
    page = (tmp_path / "report.html").read_text()
    assert "Its lines add up to 2,255.00, not 2,525.00" in page and "image/jpeg" in page
    assert (
        "total: 2525.0 is now 2,255.00"
        in rnsr("review", path, "a.pdf", "--set", "total=2,255.00").output
    )
    rnsr("review", path, "a", "--set", "issuer=<b>Elm</b>", "--set", "line2=", "--by", "a clerk")
    corpus = build({"b.txt": "Another file."})
    assert corpus.sql("SELECT issuer, total, status, line_count FROM invoices").rows == [
        ("<b>Elm</b>", 2255, "reviewed", 1)
    ]
    assert corpus.sql(TOTAL).notes == ["the sum covers 1 document: 1 reviewed"]
    rnsr("report", path)
    assert "&lt;b&gt;Elm" in (tmp_path / "report.html").read_text()
    rnsr("review", path, "a", "--undo")
    assert build().sql("SELECT total, status FROM invoices").rows == [(2525, "doubtful")]


def test_a_reviewer_can_add_or_drop_an_invoice(build, rnsr):
    path = build({"a.pdf": invoice(), "note.txt": "Pay the sweep ninety pounds."}).path
    rnsr("review", path, "a", "--set", "kind=none")
    rnsr("review", path, "note", "--set", "total=90", "--set", "currency=GBP")
    assert build().sql("SELECT doc_id, total FROM invoices").rows == [("note", 90)]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("total=1,250", "reads only one way"),
        ("date=03/04/2025", "reads only one way"),
        ("currency=$", "no one currency"),
        ("colour=red", "cannot be set"),
        ("line9=1", "there is no line 9"),
        ("total", "NAME=VALUE"),
    ],
)
def test_a_correction_that_could_be_misread_is_refused(build, rnsr, change, error):
    result = rnsr("review", build({"a.pdf": invoice()}).path, "a", "--set", change)
    assert result.exit_code and error in result.output
    assert build().sql("SELECT status FROM invoices").rows == [("proved",)]


def test_a_review_lapses_aloud_when_its_file_changes(build, rnsr):
    path = build({"a.pdf": invoice(**MISPRINTED)}).path
    rnsr("review", path, "a", "--accept")
    corpus = build({"a.pdf": invoice(lines=SMALLER)})
    assert corpus.sql("SELECT total, status FROM invoices").rows == [(855, "proved")]
    assert "has changed since" in corpus.sql("SELECT cause FROM gaps").rows[0][0]
    rnsr("review", path, "a", "--undo")
    assert build().sql("SELECT cause FROM gaps").rows == []


def test_a_reminder_or_a_message_about_an_invoice_is_not_another_bill(build):
    message = (
        "From: Jo <jo@brook.example>\nSubject: To approve\n\nInvoice number: {}\nTotal: £9,900.00"
    )
    fee = [("Invoice INV-1", 1, 2255), ("Late fee", 1, 5)]
    corpus = build(
        {
            "a.pdf": invoice(),
            "again.pdf": invoice(date="3 May 2025", lines=fee),
            "second.pdf": invoice(title="2. Mahnung", date="3 June 2025", lines=SMALLER),
            "about.eml": message.format("INV-1"),
            "other.eml": message.format("INV-9"),
        }
    )
    counted = corpus.sql("SELECT doc_id, status FROM invoices ORDER BY 1").rows
    assert counted == [("a", "proved"), ("other", "doubtful")]
