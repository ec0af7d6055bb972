import json

import pytest

from rnsr_query import SqlError, open_corpus
from tests.conftest import ROOT, shared_corpus
from tests.documents import markdown

HEADER = ["Item", "Qty", "Amount"]
FILES = {
    "bill-1.md": markdown(
        [HEADER, ["Sand", "1", "$0.10"], ["Lime", "2", "$0.20"], ["Total", "3", "$0.30"]], "No: 1"
    ),
    "bill-1-again.md": markdown(
        [HEADER, ["Sand", "1", "$0.10"], ["Lime", "2", "$0.20"]], "Copy\n\nNo: 1"
    ),
    "bill-2.md": markdown([HEADER, ["Slate", "4", "€1,000.00"], ["Tile", "5", "€5.50"]], "No: 2"),
    "bill-3.md": markdown([["Item", "Qty", "Price"], ["Lead", "1", "$9.00"]]),
    "plan-a.md": markdown([["Area", "Budget"], ["North", "$12"], ["South", "$31"]], "In millions"),
    "plan-b.md": markdown([["Area", "Budget"], ["East", "$700"], ["West", "$215"]], "In thousands"),
    "mixed.md": markdown([["Payee", "Sum paid"], ["Alpha", "$10.00"], ["Beta", "£20.00"]]),
    "unclear.md": markdown([["Part", "Weight"], ["Beam", "1.234"], ["Post", "2.500"]]),
    "notes.md": markdown(
        [["Job", "Fee"], ["A", "10.00"], ["B", "about 50"], ["C", "TBD"], *[["D", "1.00"]] * 3]
    ),
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with open_corpus(shared_corpus(tmp_path_factory, FILES)) as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT SUM(amount) FROM t_bill_1_001", [(0.3,)]),
        ("SELECT SUM(qty), avg(qty) FROM f_bill", [(15, 2.5)]),
        ("SELECT _currency, SUM(amount) FROM f_bill GROUP BY 1", [("EUR", 1005.5), ("USD", 0.6)]),
        ("SELECT SUM(CASE WHEN _currency = 'EUR' THEN amount ELSE 0 END) FROM f_bill", [(1005.5,)]),
        ("SELECT SUM(amount) FILTER (WHERE qty > 3) FROM f_bill", [(1005.5,)]),
        ("SELECT SUM(budget * _scale) FROM f_area_budget", [(43_915_000,)]),
        ("SELECT SUM(amount) OVER (ORDER BY qty) FROM t_bill_2_001", [(1000,), (1005.5,)]),
        (
            "SELECT SUM(value) FROM facts WHERE doc_id = 'bill_1' AND col = 2 AND kind = 'item'",
            [(0.3,)],
        ),
        ("SELECT SUM(n) FROM (SELECT count(*) AS n FROM f_bill GROUP BY _currency)", [(6,)]),
        (
            "WITH fx(c, r) AS (VALUES ('USD', 1), ('EUR', 2))"
            " SELECT SUM(amount * r) FROM f_bill JOIN fx ON c = _currency",
            [(2011.6,)],
        ),
        ("SELECT SUM(amount > 1), 'sum(' AS total FROM f_bill", [(2, "sum(")]),
        (
            "SELECT round(100 * qty / (SELECT SUM(qty) FROM f_bill)) FROM t_bill_2_001",
            [(27,), (33,)],
        ),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3)"
            " SELECT SUM(i) FROM n",
            [(6,)],
        ),
        ("SELECT SUM(j.value) FROM json_each('[1, 2]') j", [(3,)]),
    ],
)
def test_sound_sums_are_exact(corpus, sql, rows):
    assert corpus.sql(sql).rows == rows


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        ("SELECT SUM(amount) FROM f_bill", "EUR to USD; use GROUP BY _currency, _scale"),
        ('SELECT round(total("Amount"), 2) FROM F_BILL b', "EUR to USD"),
        ("SELECT SUM(qty * amount) FROM f_bill", "EUR to USD"),
        ("SELECT SUM(amount) OVER () FROM f_bill", "EUR to USD"),
        ("SELECT SUM(amount) FROM (SELECT * FROM f_bill)", "EUR to USD"),
        (
            "WITH t(x) AS (SELECT SUM(amount) FROM f_bill GROUP BY _doc_id) SELECT SUM(x) FROM t",
            "EUR to USD",
        ),
        (
            "SELECT SUM(amount) FROM"
            " (SELECT * FROM t_bill_1_001 UNION ALL SELECT * FROM t_bill_2_001)",
            "EUR to USD",
        ),
        ("SELECT SUM(a.amount) FROM t_bill_1_001 a JOIN t_bill_2_001", "join repeats rows"),
        ("SELECT SUM(coalesce(amount__raw, 0) * 2) FROM t_bill_2_001", "add up text"),
        ("SELECT SUM(budget) FROM f_area_budget", "x1000 to x1000000"),
        ("SELECT SUM(sum_paid) FROM t_mixed_001", "GROUP BY sum_paid__unit"),
        ("SELECT SUM(amount__raw) FROM t_bill_2_001", "add up text"),
        ("SELECT SUM(CAST(amount__raw AS REAL)) FROM t_bill_2_001", "add up text"),
        ("SELECT SUM(weight) FROM t_unclear_001", "could mark thousands or decimals"),
        ("SELECT SUM(fee) FROM t_notes_001", "'about 50' could not be read"),
        ("SELECT SUM(value) FROM facts WHERE doc_id = 'bill_1' AND col = 2", "kind = 'item'"),
    ],
)
def test_misleading_sums_are_refused(corpus, sql, why):
    with pytest.raises(SqlError, match="refused") as refusal:
        corpus.sql(sql)
    assert why in str(refusal.value)


def test_notes_say_what_a_sum_may_miss_or_repeat(corpus):
    notes = " ".join(
        corpus.sql("SELECT SUM(amount) FROM f_bill WHERE _currency = ?", ["USD"]).notes
    )
    assert "likely second copies" in notes and "t_bill_3_001" in notes
    assert "TBD" in corpus.sql("SELECT SUM(fee) FROM t_notes_001 WHERE job != 'B'").notes[0]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM pages",
        "DROP TABLE pages",
        "CREATE TEMP TABLE x (y)",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA writable_schema = ON",
        "SELECT 1; DELETE FROM pages",
        "SELECT load_extension('other')",
    ],
)
def test_only_reading_is_allowed(corpus, sql, tmp_path):
    with pytest.raises(SqlError):
        corpus.sql(sql)
    assert not (tmp_path / "other.db").exists()


def test_a_misspelt_column_is_named_even_in_quotes(corpus):
    for name in ("amont", '"amont"'):
        with pytest.raises(SqlError, match="t_bill_1_001 has item, qty, amount"):
            corpus.sql(f"SELECT {name} FROM t_bill_1_001")


def test_typed_frames(matter):
    frame = matter.frame("f_remittance")
    assert [str(frame.schema[n]) for n in ("invoice_no", "invoice_date", "amount_paid")] == [
        "String",
        "Date",
        "Float64",
    ]


QUESTIONS = list(
    map(json.loads, (ROOT / "examples/matter-questions.jsonl").read_text("utf-8").splitlines())
)


@pytest.mark.parametrize("known", [q for q in QUESTIONS if "sql" in q], ids=lambda q: q["question"])
def test_one_statement_answers_each_sum_of_the_matter(matter, known):
    result = matter.sql(known["sql"])
    assert (result.rows, result.notes) == (list(map(tuple, known["rows"])), notes_due(known))


def notes_due(known):
    """A sum of invoices says what it covers, and only the misprinted one is in doubt."""
    invoices = [path for path in known["evidence"] if path.startswith("invoices/")]
    if not invoices or "SUM(" not in known["sql"]:
        return []
    count, misprinted = len(invoices), "invoices/invoice-702260.pdf"
    if misprinted not in invoices:
        return [f"the sum covers {count} documents: {count} proved"]
    reason = "its lines add up to 6,742.00, not 2,242.00"
    reason += "; line 1 is 6 at 268.4, which is not 6,110.40"
    return [
        f"the sum covers {count} documents: {count - 1} proved, 1 doubtful",
        f"the sum includes doubtful documents: {misprinted} ({reason})",
    ]


def test_the_matters_pounds_and_euros_are_not_added(matter):
    with pytest.raises(SqlError, match="add EUR to GBP"):
        matter.sql("SELECT SUM(total) FROM invoices")
