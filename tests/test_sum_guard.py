"""Units are carried through a statement's arithmetic, and a sum says what it may miss."""

import io
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import xlsxwriter

from rnsr_query import SqlError, open_corpus
from rnsr_query.format.typed import create_typed
from tests.conftest import shared_corpus
from tests.documents import markdown, scan


def workbook(hidden_row):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        rows = [["Trip", "Miles", "Toll"], ["A", 11, 3], ["B", 23, 7], ["C", 47, 19 + hidden_row]]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if hidden_row:
            sheet.set_row(hidden_row, None, None, {"hidden": True})
    return data.getvalue()


def bill(*lines):
    return markdown([["Item", "Qty", "Amount"], *lines])


def budget(above, *figures):
    return markdown([["Area", "Budget"], *zip(("North", "South"), figures, strict=True)], above)


FILES = {
    "usd.md": bill(["Sand", "1", "$10.25"], ["Lime", "2", "$20.50"], ["Clay", "7", "$4.00"]),
    "eur.md": bill(["Slate", "4", "€1,000.00"], ["Tile", "5", "€5.50"]),
    "gbp.md": bill(["Lead", "3", "£7.75"], ["Zinc", "9", "£64.00"]),
    "both.md": markdown(
        [["Job", "Home", "Away"], ["A", "$5.00", "€7.00"], ["B", "$11.00", "€2.50"]]
    ),
    "fx.md": markdown([["Code", "Worth"], ["USD", "1.0"], ["EUR", "1.5"], ["GBP", "2.25"]]),
    "millions.md": budget("In millions", "$27,298", "$31"),
    "thousands.md": budget("In thousands", "$700", "$215"),
    "unknown.md": budget("", "$4,410", "$95"),
    "unsaid.md": budget("", "$18", "$77"),
    "loads.md": markdown([["Load", "Weight"], ["A", "500"], ["B", "2"], ["C", "40"]]),
    "orders.md": markdown(
        [["Line", "Due"], ["A", "30.00"], ["B", "30.00"], ["C", "TBD"], ["D", "8.00"]]
    ),
    "priced.md": markdown(
        [
            ["Part", "Quantity", "Price", "Line total"],
            ["Bolt", "3", "$2.50", "$7.50"],
            ["Nut", "4", "$1.25", "$5.00"],
            ["Pin", "6", "$3.50", "$21.00"],
        ]
    ),
    "trips-a.xlsx": workbook(2),
    "trips-b.xlsx": workbook(0),
}
# What the pipeline finds in longer documents is set here directly, so that these tests do not
# depend on how it finds it.
OF = "table_id IN (SELECT table_id FROM source_tables WHERE doc_id IN ({}))".format
CHANGES = f"""
    UPDATE table_cells SET scale = NULL WHERE {OF("'unknown', 'unsaid'")};
    UPDATE table_columns SET scale = NULL WHERE table_name IN ('t_unknown_001', 't_unsaid_001');
    UPDATE table_columns SET scale_source = 'stated on page 1'
    WHERE table_name = 't_millions_001' AND col = 1;
    UPDATE table_cells SET unit = iif(value = 2, 'PLT', 'kg') WHERE value AND {OF("'loads'")};
    UPDATE table_columns SET varies = 'own' WHERE table_name = 't_loads_001' AND col = 1;
    UPDATE table_cells SET kind = iif(row = 2 AND col = 1, 'repeated', 'item')
    WHERE row > 0 AND {OF("'orders'")};
    UPDATE table_rows SET kind = 'item' WHERE row > 0 AND {OF("'orders'")};
    DELETE FROM table_notes;
    INSERT INTO table_notes VALUES
        ('t_usd_001', 2, 'doubt', 'has a doubt about amount'),
        ('t_priced_001', 2, 'rate', 'has prices in price'),
        ('t_gbp_001', NULL, 'review', 'was corrected');
    INSERT INTO table_notes SELECT table_name, 1, 'doubt', 'has a doubt about budget'
    FROM source_tables WHERE family = 'f_area_budget'"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    made = shared_corpus(tmp_path_factory, FILES)
    changed = shutil.copyfile(made, made.with_name("changed.db"))
    with closing(sqlite3.connect(changed)) as db:
        named = "SELECT name FROM sqlite_schema WHERE type = ? AND name GLOB ?"
        for (trigger,) in db.execute(named, ("trigger", "*")).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.executescript(CHANGES)
        for (table,) in db.execute(named, ("table", "[tf]_*")).fetchall():
            db.execute(f"DROP TABLE {table}")
            create_typed(db, table, temporary=False)
        db.commit()
    return changed


@pytest.fixture(scope="module")
def corpus(path):
    with open_corpus(path) as corpus:
        yield corpus


USD, EUR = (f"(SELECT SUM(amount) FROM t_{name}_001)" for name in ("usd", "eur"))
MILLIONS, THOUSANDS, UNKNOWN = (
    f"(SELECT SUM(budget) FROM t_{name}_001)" for name in ("millions", "thousands", "unknown")
)
BILLS = "f_item_amount"


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        (f"SELECT {USD} + {EUR}", "add EUR to USD; select the figures side by side"),
        (f"SELECT round(abs({USD}) - coalesce({EUR}, 0), 2)", "mix EUR and USD in a subtraction"),
        (f"SELECT max({USD}, {EUR})", "compare EUR with USD"),
        (f"SELECT 2 * {USD} + 2 * {EUR}", "EUR to USD"),
        (f"SELECT {MILLIONS} + {THOUSANDS}", "x1000 to x1000000"),
        (f"SELECT {MILLIONS} * 100 + {THOUSANDS}", "x1000 to x1000000"),
        (f"SELECT {UNKNOWN} + {USD}", "an unknown scale to x1;"),
        (f"SELECT {UNKNOWN} + {MILLIONS}", "an unknown scale to x1000000"),
        (f"SELECT SUM(x) FROM (SELECT {USD} AS x UNION ALL SELECT {EUR})", "each table or column"),
        (f"WITH a(x) AS {USD}, b(y) AS {EUR} SELECT x + y FROM a, b", "EUR to USD"),
        (f"WITH a(x) AS (VALUES ({USD}), ({EUR})) SELECT SUM(x) FROM a", "EUR to USD"),
        ("SELECT SUM(home) - SUM(away) FROM t_both_001", "EUR and USD"),
        ("SELECT home + away FROM main.t_both_001", "EUR to USD"),
        ("SELECT job FROM t_both_001 WHERE home - away > 1", "EUR and USD"),
        ("SELECT SUM(iif(job = 'A', home, away)) FROM t_both_001", "EUR to USD"),
        ("SELECT qty + amount - 1 FROM t_usd_001, t_millions_001 WHERE qty - budget", "x1000000"),
        (f"SELECT MAX(amount) FROM {BILLS}", "MAX or MIN: it would compare EUR with GBP with USD"),
        (f"SELECT item, min(amount) FROM {BILLS}", "use GROUP BY _currency, _scale"),
        (f"SELECT max(amount) OVER () FROM {BILLS}", "compare"),
        (f"SELECT SUM(amount) OVER w FROM {BILLS} WINDOW w AS (ORDER BY qty)", "PARTITION BY"),
        (f"SELECT SUM(SUM(amount)) OVER () FROM {BILLS} GROUP BY _currency", "PARTITION BY"),
        (f"SELECT amount - lag(amount) OVER (ORDER BY qty) FROM {BILLS}", "subtract"),
        (f"SELECT SUM(amount * 1.2) FROM {BILLS}", "EUR to GBP to USD"),
        (f"SELECT SUM(amount * _scale) FROM {BILLS}", "EUR to GBP to USD"),
        (f"SELECT SUM(amount * _row) FROM {BILLS}", "EUR to GBP to USD"),
        (f"SELECT SUM(amount * qty) FROM {BILLS}", "use GROUP BY _currency, _scale"),
        (f"SELECT SUM(amount * iif(_currency = 'EUR', 1.5, 1)) FROM {BILLS}", "GBP"),
        (f"SELECT SUM((SELECT amount FROM {BILLS} b WHERE b.qty = a.qty)) FROM {BILLS} a", "GBP"),
        (f"SELECT SUM(amount) FROM (t_fx_001 JOIN {BILLS} ON code = _currency)", "GBP"),
        ("SELECT SUM(qty * amount) FROM t_usd_001, t_fx_001", "join repeats rows"),
        ("SELECT SUM(x) FROM (SELECT SUM(amount) AS x FROM t_usd_001), t_fx_001", "repeats"),
        ("SELECT SUM(weight) FROM t_loads_001", "PLT to kg; use GROUP BY weight__unit"),
        ("SELECT SUM(budget * _scale) FROM f_area_budget", "WHERE _scale IS NOT NULL"),
        ("SELECT SUM(value * scale) FROM facts WHERE doc_id = 'unknown'", "scale of t_unknown_001"),
        ("SELECT SUM(value) FROM facts WHERE doc_id = 'orders'", "printed again"),
        ("SELECT SUM(value) OVER () FROM cells WHERE doc_id = 'orders'", "printed again"),
        ("SELECT SUM(amount__raw) OVER () FROM t_usd_001", "add up text"),
    ],
)
def test_units_that_meet_are_refused(corpus, sql, why):
    with pytest.raises(SqlError, match="refused") as refusal:
        corpus.sql(sql)
    assert why in str(refusal.value)


@pytest.mark.parametrize(
    ("sql", "first"),
    [
        (f"SELECT {USD} + {EUR} * 1.5", 1543),
        (f"SELECT {USD} + {EUR} * (SELECT worth FROM t_fx_001 WHERE code = 'EUR')", 1543),
        (f"SELECT {MILLIONS} * 1000 + {THOUSANDS}", 27_329_915),
        (f"SELECT {USD} / {EUR} - 1", 34.75 / 1005.5 - 1),
        (f"SELECT {UNKNOWN}", 4505),
        (f"SELECT SUM(amount * worth) FROM {BILLS} JOIN t_fx_001 ON code = _currency", 1704.4375),
        (
            "SELECT SUM(amount * (SELECT worth FROM t_fx_001 WHERE code = _currency))"
            f" FROM {BILLS}",
            1704.4375,
        ),
        (
            "SELECT SUM(amount * CASE _currency WHEN 'EUR' THEN ? WHEN 'GBP' THEN ? ELSE 1 END)"
            f" FROM {BILLS}",
            1704.4375,
        ),
        (f"SELECT SUM(amount * (_currency = 'USD')) FROM {BILLS}", 34.75),
        (f"SELECT MAX(amount) FROM {BILLS} GROUP BY _currency", 1000),
        (f"SELECT SUM(amount) OVER (PARTITION BY _currency) FROM {BILLS} ORDER BY 1", 34.75),
        (f"SELECT SUM(amount) FILTER (WHERE _currency = 'USD') OVER () FROM {BILLS}", 34.75),
        (f"SELECT SUM(amount) OVER (ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) FROM {BILLS}", None),
        (f"SELECT SUM(amount) FROM {BILLS} GROUP BY qty > 1 HAVING count(*) = 1", 10.25),
        (f"SELECT SUM(amount / amount) FROM {BILLS}", 7),
        (f"SELECT (SELECT amount FROM {BILLS} ORDER BY 1 DESC LIMIT 1) + {EUR}", 2005.5),
        ("SELECT amount - amount * 0.5 + 1 FROM t_usd_001, t_fx_001", 6.125),
        ("SELECT SUM(budget * _scale) FROM f_area_budget WHERE _scale NOT NULL", 27_329_915_000),
        ("SELECT SUM(budget * coalesce(_scale, 1)) FROM f_area_budget", 27_329_919_600),
        ("SELECT SUM(weight * iif(weight__unit = 'PLT', 250, 1)) FROM t_loads_001", 1040),
        ("SELECT SUM(quantity * price) - SUM(line_total) FROM t_priced_001", 0),
        ("SELECT SUM(due) FROM t_orders_001", 38),
        ("SELECT SUM(value) FROM facts WHERE doc_id = 'orders' AND kind = 'item'", 38),
        (
            "WITH RECURSIVE r(n, x) AS (SELECT 1, amount FROM t_usd_001 WHERE qty = 7"
            " UNION ALL SELECT n + 1, x + x FROM r WHERE n < 3) SELECT SUM(x) FROM r",
            28,
        ),
    ],
)
def test_conversions_ratios_and_groups_run(corpus, sql, first):
    assert corpus.sql(sql, (1.5, 2.25)[: sql.count("?")]).rows[0][0] == first


def test_the_total_of_no_rows_is_zero(corpus):
    result = corpus.sql(
        "SELECT TOTAL(amount), total(qty) FILTER (WHERE 0), SUM(amount) FROM t_usd_001 WHERE 0"
    )
    assert repr(result.rows) == "[(0.0, 0.0, None)]"
    assert result.columns == ["TOTAL(amount)", "total(qty) FILTER (WHERE 0)", "SUM(amount)"]


def test_a_plain_sum_needs_no_parser(path):
    script = (
        "import sys; from rnsr_query import open_corpus\n"
        "sql = 'SELECT SUM(amount), max(qty) FROM t_usd_001'\n"
        "print(open_corpus(sys.argv[1]).sql(sql).notes, 'sqlglot' in sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert shown.strip() == "['t_usd_001 has a doubt about amount'] False"


FACTS = "SELECT SUM(value) FROM facts WHERE doc_id = 'usd' AND col = 2"


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT SUM(qty) FROM t_usd_001", []),
        ("SELECT max(amount) - min(amount) FROM t_usd_001", []),
        ("SELECT SUM(amount + 0) FROM t_usd_001", ["doubt about amount"]),
        (f"SELECT SUM(amount) FROM {BILLS} WHERE _currency = 'USD'", ["doubt about amount"]),
        (f"SELECT SUM(amount) FROM {BILLS} WHERE _currency = 'EUR'", []),
        (f"SELECT SUM(qty) FROM {BILLS}", ["t_gbp_001 was corrected"]),
        ("SELECT amount FROM t_gbp_001", ["t_gbp_001 was corrected"]),
        (FACTS, ["doubt about amount"]),
        (f"{FACTS} AND row_label IN ('Sand', 'Lime')", []),
        ("SELECT SUM(price) FROM t_priced_001", ["has prices"]),
        ("SELECT avg(price), SUM(price * quantity) FROM t_priced_001", []),
        (
            "SELECT SUM(budget) FROM f_area_budget GROUP BY _scale",
            ["unknown to have the same one: t_unknown_001, t_unsaid_001"]
            + ["doubt about budget"] * 3
            + ["1 more table(s)"],
        ),
        (f"SELECT {EUR} + 2 * (SELECT max(home) FROM t_both_001)", ["mixes EUR, USD"]),
        ("SELECT SUM(due) FROM t_orders_001", ["not numbers: TBD"]),
        ("SELECT SUM(miles) FROM t_trips_a_001", ["hidden rows, columns or sheets of t_trips_a"]),
        ("SELECT SUM(miles) FROM t_trips_a_001 WHERE trip != 'B'", []),
        ("SELECT SUM(miles) OVER () FROM t_trips_a_001", ["hidden"]),
        ("SELECT SUM(miles) FROM f_trip_toll", ["hidden"]),
        ("SELECT SUM(miles) FROM f_trip_toll WHERE _doc_id = 'trips_b'", []),
        ("SELECT SUM(value) FROM cells WHERE doc_id = 'trips_a' AND col = 1", ["hidden"]),
        ("SELECT SUM(value) FROM cells WHERE doc_id = 'trips_a' AND NOT hidden", []),
    ],
)
def test_a_sum_has_the_notes_of_what_goes_into_it(corpus, sql, said):
    notes = [note for note in corpus.sql(sql).notes if "look-alike" not in note]
    assert len(notes) == len(said) and all(map(str.__contains__, notes, said)), notes


def test_a_sum_across_documents_names_what_was_not_read(build, rnsr):
    files = {f"{name}.md": bill([name, "1", "$2.00"], ["Lime", "2", "$7.00"]) for name in "ab"}
    files |= {"broken.pdf": "%PDF-1.4", "scan.pdf": scan(), "books.qbw": "x", "call.mp3": "x"}
    corpus = build(files, ocr=False)
    for sql in (
        f"SELECT SUM(amount) FROM {BILLS}",
        f"SELECT SUM(amount) FROM {BILLS} WHERE _doc_id LIKE 'none%'",
        "SELECT SUM(value) FROM facts WHERE col = 2",
        "SELECT (SELECT SUM(amount) FROM t_a_001) + (SELECT SUM(amount) FROM t_b_001)",
    ):
        (note,) = corpus.sql(sql).notes
        assert all(name in note for name in ("broken.pdf", "scan.pdf", "books.qbw"))
        assert "call.mp3" not in note and note in rnsr("sql", corpus.path, sql).stderr
    for sql in (
        "SELECT SUM(amount) FROM t_a_001",
        f"SELECT SUM(amount) FROM {BILLS} WHERE _doc_id = 'a'",
        "SELECT SUM(value) FROM facts WHERE col = 2 AND table_name = 't_a_001'",
        "SELECT SUM(length(text)) FROM pages",
    ):
        assert corpus.sql(sql).notes == []


def test_notes_on_a_column_stay_off_a_single_figure(corpus):
    for quotes, sql in (
        ([{"doc": "usd", "text": "Lime | 2 | $20.50"}], None),
        ([], "SELECT amount FROM t_usd_001 WHERE item = 'Lime'"),
        ([], f"{FACTS} AND row_label = 'Lime'"),
    ):
        answer = corpus.verify("$20.50", quotes, sql)
        assert answer.status == "verified" and "doubt" not in str(answer.notes)
    answer = corpus.verify("$34.75", [], "SELECT SUM(amount) FROM t_usd_001")
    assert answer.status == "verified" and "t_usd_001 has a doubt about amount" in answer.notes


def test_checks_along_rows_do_not_vouch_for_a_sum(corpus):
    total = corpus.verify("$33.50", [], "SELECT SUM(line_total) FROM t_priced_001")
    assert (total.status, total.receipt.sources[0].covered) == ("verified", False)
    assert len(total.notes) == 1 and "no printed total proves the sum" in total.notes[0]
    line = corpus.verify("$21.00", [], "SELECT max(line_total) FROM t_priced_001")
    assert (line.receipt.sources[0].covered, line.notes) == (True, [])


@pytest.mark.parametrize(
    ("doc", "answer", "status", "said"),
    [
        ("millions", "$27,298 million", "verified", ""),
        ("millions", "$27,298", "unverified", "lacks the scale"),
        ("unknown", "$4,410", "verified", "scale of its figures is unknown"),
        ("unknown", "$4,410 million", "unverified", "scale of its figures is unknown"),
        ("unknown", "$4.41 billion", "unverified", "scale of its figures is unknown"),
    ],
)
def test_a_figure_verifies_only_with_the_scale_that_it_has(corpus, doc, answer, status, said):
    printed = {"millions": "$27,298", "unknown": "$4,410"}[doc]
    question = "How many millions?" * (doc == "unknown")
    for quotes, sql in (
        ([{"doc": doc, "text": f"North | {printed}"}], None),
        ([], f"SELECT budget FROM t_{doc}_001 WHERE area = 'North'"),
    ):
        checked = corpus.verify(answer, quotes, sql, question)
        assert checked.status == status and said in " ".join(checked.notes)


def test_a_scale_typed_into_the_sql_does_not_make_it_known(corpus):
    sql = "SELECT max(budget) * 1000000 FROM t_unknown_001"
    assert corpus.verify("$4,410 million", [], sql).status == "unverified"


def test_a_table_is_shown_with_its_notes_scale_and_failing_cell(path, build, rnsr):
    shown = rnsr("tables", path, "t_millions_001").stdout
    assert "Scale of budget: stated on page 1" in shown and "beside a sum of budget" in shown
    assert "Scale of budget: unknown" in rnsr("tables", path, "t_unknown_001").stdout
    rows = [["Item", "Fee"], ["A", "10.25"], ["B", "20.50"], ["C", "4.00"], ["Total", "39.75"]]
    assert "! 39.75" in rnsr("tables", build({"a.md": markdown(rows)}).path, "t_a_001").stdout


def random_statement(rng):
    table, columns = rng.choice(
        [
            (BILLS, ["amount", "qty"]),
            ("t_usd_001", ["amount", "qty"]),
            ("t_both_001", ["home", "away"]),
            (f"(SELECT * FROM {BILLS} WHERE _currency = 'GBP')", ["amount", "qty"]),
            ("(SELECT * FROM t_usd_001 UNION ALL SELECT * FROM t_eur_001)", ["amount", "qty"]),
            ("t_usd_001 JOIN (SELECT _row, home FROM t_both_001) USING (_row)", ["amount", "home"]),
        ]
    )

    def value(depth):
        if depth == 0:
            return rng.choice([*columns, *columns, "2", "0.5", "NULL", USD, EUR])
        a, b = value(depth - 1), value(rng.randrange(depth))
        return rng.choice(
            [
                *(a, f"{a} + {b}", f"({a} - {b})", f"({a}) * ({b})", f"({a}) / 4", f"-({a})"),
                *(f"coalesce({a}, {b})", f"abs({a})", f"max({a}, {b})", f"nullif({a}, 2)"),
                *(f"CASE WHEN _row > 1 THEN {a} ELSE {b} END", f"iif({a} > 5, {b}, 0)"),
            ]
        )

    def aggregate():
        function = rng.choice(["SUM", "TOTAL", "AVG", "MAX", "MIN"])
        return f"{function}({value(rng.randrange(3))})" + rng.choice(
            ["", " FILTER (WHERE _row < 3)"]
        )

    frame = rng.choice(["", "ORDER BY _row", "ORDER BY _row ROWS 1 PRECEDING", "PARTITION BY _row"])
    selected = rng.choice(
        [value(2), aggregate(), f"{aggregate()} - {aggregate()}", f"{aggregate()} OVER ({frame})"]
    )
    rest = rng.choice(["", "WHERE _row = 1", "WHERE _row > 9", "GROUP BY _row"])
    inner = f"SELECT {selected} AS x FROM {table} {rest}"
    return rng.choice(
        [inner, f"WITH c AS ({inner}) SELECT TOTAL(x) FROM c", f"SELECT ({inner}) + {USD}"]
    )


def test_a_statement_that_is_not_refused_gives_what_sqlite_gives(corpus, path):
    rng, refused, count = random.Random(13), 0, 400
    with closing(sqlite3.connect(path)) as plain:
        for sql in (random_statement(rng) for _ in range(count)):
            expected = plain.execute(sql)
            try:
                result = corpus.sql(sql)
            except SqlError as error:
                # Only euros or the family's pounds can clash with the dollars.
                assert "it would" in str(error) or "join repeats" in str(error), sql
                assert "join" in str(error) or any(w in sql for w in ("eur", "away", BILLS)), sql
                refused += 1
                continue
            assert result.columns == [column[0] for column in expected.description], sql
            assert result.rows == [pytest.approx(row, abs=1e-7) for row in expected], sql
    assert count / 20 < refused < count / 2
