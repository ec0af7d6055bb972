"""Grids from labels and examples, and what becomes of them as the drive changes."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rnsr_pipeline
from rnsr_query import RnsrError, SqlError, open_corpus
from rnsr_query.extract.grids.mentions import dates_in, durations_in, figures_in
from tests.agreements import COLUMNS, agreement, agreements, examples_csv, order_form

FORM = {
    "buyer": "text",
    "fee": "money",
    "begins": {"type": "date", "labels": ["Start date"]},
    "renews": "boolean",
}
PATHS = "(SELECT doc_id, path FROM documents)"
MISQUOTED = """
    SELECT count(*) FROM grid_quotes q JOIN pages p USING (doc_id, page)
    WHERE quote != substr(p.text, char_start + 1, char_end - char_start)"""


def cells(corpus, name, columns="value, status, read_by"):
    query = f"SELECT path, {columns} FROM grid_cells JOIN {PATHS} USING (doc_id) WHERE name = ?"
    return {path: tuple(rest) for path, *rest in corpus.sql(query, (name,)).rows}


@given(st.dates(date(1950, 1, 1), date(2099, 1, 1)), st.integers(0, 3))
def test_a_date_is_found_in_prose_however_it_is_spelt(day, style):
    spellings = [f"{day:%B} {day.day}, %Y", f"{day.day} %b %Y", f"{day.day}th day of %B, %Y", "%F"]
    text = f"as of the {day.strftime(spellings[style])} (the Date), under clause 3.1"
    assert [mention.value for mention in dates_in(text)] == [day.isoformat()]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("for two (2) years from", "2 years"),
        ("an 18-month period", "18 months"),
        ("on the third anniversary of", "3 years"),
        ("two (2) years and six (6) months", "30 months"),
        ("one hundred twenty (120) days", "120 days"),
        ("within ten business days", "10 business days"),
    ],
)
def test_a_duration_is_found_in_prose(text, value):
    assert [mention.value for mention in durations_in(text)] == [value]


def test_an_amount_takes_its_scale_and_currency():
    found = figures_in("a cap of £1.5 million, or 1.200,50 EUR", ".")
    assert [(each.value, each.unit) for each in found] == [(1_500_000, "GBP"), (1200.5, "EUR")]


def test_labels_fill_typed_cells_with_their_quotes(build):
    files = {"a.txt": order_form(), "copy.txt": order_form(), "b.txt": "Nothing was ordered."}
    corpus = build(files)
    corpus.extract("orders", FORM)
    assert corpus.sql("SELECT * FROM g_orders ORDER BY 1").rows == [
        ("a", "Larkden Foods Corp.", 1200.5, "USD", "2021-03-04", 1),
        ("b", None, None, None, None, None),
    ]
    assert cells(corpus, "fee", "status, quote") == {
        "a.txt": ("found", "Fee: $1,200.50"),
        "b.txt": ("unread", None),
    }
    assert not any(corpus.check().values())


def test_two_labels_that_disagree_and_a_date_that_reads_two_ways_give_no_value(build):
    corpus = build({"a.txt": order_form(start="03/04/2021", more="Fee: $900.00")})
    corpus.extract("orders", FORM)
    assert (
        cells(corpus, "fee") == cells(corpus, "begins") == {"a.txt": (None, "conflicting", "label")}
    )
    quotes = corpus.sql("SELECT quote FROM grid_quotes WHERE name = 'fee'").rows
    assert quotes == [("Fee: $1,200.50",), ("Fee: $900.00",)]


@pytest.mark.parametrize(
    ("kind", "printed", "value"),
    [
        ("money", "EUR 1.250", 1250),
        ("money", "$3,950, returned within 30 days", 3950),
        ("money", "see clause 4", None),
        ("money", "2 months", None),
        ("money", "5% of sales", None),
        ("money", "waived (normally $900)", None),
        ("number", "120 sq ft", 120),
        ("date", "30 days after 1 March 2025", None),
        ("duration", "60 days notice, month to month", None),
        ("duration", "twenty-four (36) months", None),
        ("text", "Bob Ray and\nSue Ray", None),
        ("boolean", "[ ] Yes [X] No", 0),
        ("boolean", "☒ Yes  ☐ No", 1),
    ],
)
def test_a_label_gives_only_a_value_that_is_all_that_it_labels(build, kind, printed, value):
    corpus = build({"a.txt": order_form(fee="none", more=f"Item number: {printed}")})
    corpus.extract("orders", {"item_number": kind})
    assert cells(corpus, "item_number", "value") == {"a.txt": (value,)}


def test_examples_do_not_hide_a_contradiction_or_a_second_name(build):
    files, rows = agreements(20)
    text, _ = agreement(99)
    files["two.txt"] = f"{text}\n\nThis Agreement is governed by the laws of the State of Alaska."
    files["joint.txt"] = re.sub(r"laws of (the State of )?", r"\g<0>Alaska and ", text)
    corpus = build(files)
    Path("examples.csv").write_text(examples_csv(rows, 20))
    corpus.extract("ndas", {"law": "text"}, examples="examples.csv")
    found = cells(corpus, "law", "status, coalesce(confidence, 0)")
    assert found["two.txt"][1] <= 0.5 and found["joint.txt"][1] <= 0.5


def test_a_sum_says_what_is_open_and_never_mixes_currencies(build):
    files = {"a.txt": order_form(), "b.txt": order_form(fee="€80.00"), "c.txt": "No order."}
    corpus = build(files)
    corpus.extract("orders", FORM)
    with pytest.raises(SqlError, match="EUR"):
        corpus.sql("SELECT SUM(fee) FROM g_orders")
    result = corpus.sql("SELECT SUM(fee) FROM g_orders WHERE fee__unit = 'USD'")
    assert result.rows == [(1200.5,)]
    assert "1 of 3 cells in g_orders.fee are open (1 unread)" in "".join(result.notes)


def test_a_receipt_gives_the_quotes_of_the_cells_behind_it(build):
    fees = {"a.txt": "$1,200.50", "b.txt": "$99.50", "c.txt": "€80.00"}
    corpus = build({name: order_form(fee=fee) for name, fee in fees.items()})
    corpus.extract("orders", FORM)
    in_dollars = "FROM g_orders WHERE fee__unit = 'USD'"
    for answer, selected in (("2", "count(*)"), ("$1,300", "SUM(fee)")):
        checked = corpus.verify(answer, sql=f"SELECT {selected} {in_dollars}")
        assert checked.status == "verified"
        assert [line.text for line in checked.receipt.lines] == ["Fee: $1,200.50", "Fee: $99.50"]
    assert corpus.verify("€1,300", sql=f"SELECT SUM(fee) {in_dollars}").status == "unverified"


def test_examples_teach_values_in_prose_and_nothing_is_sent(build, model):
    files, rows = agreements(60)
    corpus = build(files)
    Path("examples.csv").write_text(examples_csv(rows, 20))
    report = corpus.extract("ndas", COLUMNS, examples="examples.csv", use_model=False)
    query = "SELECT path, signed, law, parties, term FROM g_ndas JOIN documents USING (doc_id)"
    result = corpus.sql(query)
    assert {
        path: [signed, law, set(json.loads(parties)), term or ""]
        for path, signed, law, parties, term in result.rows
    } == {path: [*row[:2], set(row[2].split("; ")), row[3]] for path, row in rows.items()}
    assert report.columns["law"].read_by == {"person": 20, "examples": 40}
    assert 0.9 < report.columns["law"].expected_accuracy < 1
    assert "40 of 60 cells in g_ndas.law were learnt from examples" in "".join(result.notes)
    statuses = {s for _, s, by in cells(corpus, "term").values() if by == "examples"}
    assert statuses == {"found", "unsure"}
    assert corpus.sql(MISQUOTED).rows == [(0,)] and not model.requests


def test_a_label_that_the_examples_contradict_is_not_used(build):
    files = {f"{n}.txt": order_form(more=f"Ship to: Depot{'abcdefgh'[n]} Ltd") for n in range(8)}
    corpus = build(files)
    rows = "".join(f"{n}.txt,Depot{'abcdefgh'[n]} Ltd\n" for n in range(6))
    Path("examples.csv").write_text(f"path,buyer\n{rows}")
    corpus.extract("orders", {"buyer": "text"}, examples="examples.csv")
    assert cells(corpus, "buyer")["7.txt"] == ("Depoth Ltd", "found", "examples")


@pytest.mark.parametrize(
    "saved",
    [
        "path,fee,begins\na.txt,1200.50,2021-03-04\n",
        "My examples\n\nPath;Fee;Begins\n\ndrive\\a.txt;1.200,50;4 March 2021\n",
        "\ufeffFILE\tbegins\tfee\r\na.txt\t03/04/2021\t$1,200.50\r\n",
    ],
)
def test_examples_are_read_however_they_were_saved(build, saved):
    corpus = build({"a.txt": order_form()})
    Path("examples.csv").write_bytes(saved.encode())
    corpus.extract("orders", FORM, examples="examples.csv")
    assert cells(corpus, "fee") == {"a.txt": (1200.5, "found", "person")}
    assert cells(corpus, "begins") == {"a.txt": ("2021-03-04", "found", "person")}


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("path,begins\na.txt,05/06/2021", "may be 2021-06-05 or 2021-05-06"),
        ("path,fee\na.txt,plenty", "a.txt, fee: 'plenty' is not an amount"),
        ("path,fee\nz.txt,5", "no path in examples.csv is a file of the corpus"),
        ("path,price\na.txt,5", "needs rows under path and any of: buyer"),
        ("path,fee\na.txt,5\na.txt,6", "gives this file another value"),
    ],
)
def test_bad_examples_are_refused_with_the_cause(build, saved, message):
    corpus = build({"a.txt": order_form()})
    Path("examples.csv").write_text(saved)
    with pytest.raises(RnsrError, match=message):
        corpus.extract("orders", FORM, examples="examples.csv")


def test_where_chooses_rows_and_cannot_write(build):
    corpus = build({"x/a.txt": order_form(), "y/b.txt": order_form("Orrden LLC")})
    assert corpus.extract("orders", FORM, where="path LIKE 'y/%'").rows == 1
    assert corpus.extract("orders").rows == 1
    assert corpus.extract("orders", where="SELECT doc_id FROM documents").rows == 2
    with pytest.raises(SqlError):
        corpus.extract("orders", where="1)); DROP TABLE grids; --")


def test_what_was_typed_follows_its_file_through_ingests(build, drive):
    corpus = build({"a.txt": order_form(more="Agent: Ketholm"), "b.txt": order_form("Orrden LLC")})
    Path("examples.csv").write_text("path,buyer\na.txt,Ketholm\n")
    corpus.extract("orders", FORM, examples="examples.csv")
    typed = "Ketholm", "found", "person"

    (drive / "a.txt").rename(drive / "renamed.txt")
    corpus = build({"new.txt": order_form("Fenwick Inc.")})
    assert cells(corpus, "fee")["new.txt"] == (None, "unread", None)
    assert cells(corpus, "fee")["b.txt"] == (1200.5, "found", "label")
    assert cells(corpus, "buyer")["renamed.txt"] == typed

    (drive / "renamed.txt").rename("away.txt")
    assert "renamed.txt" not in cells(build(), "buyer")
    Path("away.txt").rename(drive / "renamed.txt")
    build().extract("orders")
    assert cells(build(), "buyer")["renamed.txt"] == typed

    build({"renamed.txt": order_form(fee="$5.00", more="Agent: Ketholm")}).extract("orders")
    assert cells(build(), "buyer")["renamed.txt"] == typed
    build({"renamed.txt": order_form(fee="$5.00")}).extract("orders")
    status, reason = cells(build(), "buyer", "status, reason")["renamed.txt"]
    assert status == "unsure" and "Ketholm" in reason


def test_a_grid_that_is_filled_during_a_swap_reaches_the_new_version(build):
    earlier = build({"a.txt": order_form()})
    build({"b.txt": order_form("Orrden LLC")})
    earlier.extract("orders", FORM)
    with open_corpus("corpus.db") as corpus:
        assert cells(corpus, "fee", "status") == {"a.txt": ("found",), "b.txt": ("unread",)}


def test_a_configured_grid_is_fresh_after_each_ingest_and_a_key_is_no_consent(
    configure, drive, model, rnsr
):
    configure('[corpora.case.grids.orders]\ncolumns = {buyer = "text", law = "text"}')
    (drive / "a.txt").write_text(order_form())
    assert "buyer  1 found (1 by label)" in rnsr("ingest", "--corpus", "case").stdout
    (drive / "b.txt").write_text(order_form("Orrden LLC"))
    (report,) = rnsr_pipeline.ingest_corpus("case").grids
    assert report.columns["buyer"].statuses == {"found": 2}
    assert report.columns["law"].statuses == {"unread": 2} and not model.requests


def test_the_command_makes_and_drops_a_grid(build, rnsr):
    build({"a.txt": order_form()})
    Path("columns.toml").write_text('[columns.fee]\ntype = "money"')
    made = rnsr("extract", "corpus.db", "orders", "--columns", "columns.toml", "--json")
    assert json.loads(made.stdout)["columns"]["fee"]["statuses"] == {"found": 1}
    assert rnsr("extract", "corpus.db", "g_orders", "--drop").exit_code == 0
    assert "there is no grid orders" in rnsr("extract", "corpus.db", "orders").stderr
    Path("columns.toml").write_text('[columns.fee]\ntype = "cash"')
    refused = rnsr("extract", "corpus.db", "orders", "--columns", "columns.toml")
    assert "a type is text, number" in refused.stderr
