"""Relations and queries as CSV, XLSX, Parquet and DuckDB, read back by other libraries."""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

import duckdb
import openpyxl
import polars
import pytest

from rnsr_query import RnsrError
from tests.documents import markdown

STATEMENT = markdown(
    [
        ["", "2024", "2023"],
        ["Revenue:", "", ""],
        ["Products", "$ 1,200.5", "$ 1,100.0"],
        ["Services", "300.0", "250.0"],
        ["Total revenue", "1,500.5", "1,350.0"],
        ["Costs", "(900.0)", "(800.0)"],
        ["Net income", "$ 600.5", "$ 550.0"],
    ],
    "# Statement of income\n\n(In millions)",
)
SPENDING = "Item,Day,Amount\nOil,2024-01-31,$5.00\nInk,2024-02-29,€7.50\nGas,2024-03-01,$7.50"


def csv_rows(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def sheet_rows(path, title):
    return list(openpyxl.load_workbook(path)[title].values)


def about(path):
    return json.loads(polars.read_parquet_metadata(path)["rnsr"])


def test_exports_keep_text_as_text(rnsr, build, tmp_path):
    corpus = build(
        {"a.csv": "Code,Item,Day,Amount\n007,=1+1,2024-01-31,-5.5\n010,{=2},2024-02-29,7"}
    )
    for output in ("out", "out.xlsx", "out.parquet", "out.duckdb"):
        assert rnsr("export", corpus.path, "-o", output).exit_code == 0
        assert "exists" in rnsr("export", corpus.path, "-o", output).stderr
    lines = (tmp_path / "out" / "t_a_001.csv").read_text("utf-8-sig").splitlines()
    assert list(csv.reader(lines))[1][:4] == ["007", "'=1+1", "2024-01-31", "-5.5"]
    sheet = openpyxl.load_workbook("out.xlsx")["t_a_001"]
    assert [cell.data_type for row in (2, 3) for cell in sheet[row][:4]] == ["s", "s", "d", "n"] * 2
    with duckdb.connect("out.duckdb") as db:
        row = db.execute("FROM t_a_001").fetchone()
    assert row == polars.read_parquet("out.parquet").row(0) and (row[0], row[1], row[3]) == (
        "007",
        "=1+1",
        -5.5,
    )


def test_text_that_looks_like_something_else_stays_text(matter):
    texts = ["007", "1e5", "2024-01-31", "=A1", "TRUE", "<r>a & b</r>", "http://a.example", " x "]
    query = "SELECT " + ", ".join(f"'{text}' AS c{n}" for n, text in enumerate(texts))
    for kind in ("xlsx", "parquet"):
        matter.export(f"out.{kind}", sql=query)
    assert list(sheet_rows("out.xlsx", "query")[1]) == texts
    assert list(polars.read_parquet("out.parquet").row(0)) == texts


def test_every_relation_is_a_frame_and_a_sheet(matter):
    listed = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB ?"
    names = [name for (name,) in matter.sql(listed, ["[tf]_*"]).rows if "_fts" not in name]
    assert {"invoices", "invoice_lines", "facts", "fields", "gaps"} <= set(names)
    matter.export("out.xlsx", *names)
    book = openpyxl.load_workbook("out.xlsx", read_only=True)
    for name in names:
        result = matter.sql(f"SELECT * FROM {name}")
        frame = matter.frame(name)
        assert (frame.columns, frame.height) == (result.columns, len(result.rows))
        assert book[name].max_row == len(result.rows) + 1
    schema = matter.frame("Invoices").schema
    types = [str(schema[name]) for name in ("number", "date", "due_date", "total", "line_count")]
    assert types == ["String", "Date", "Date", "Float64", "Int64"]
    with pytest.raises(RnsrError, match="there is no table, family or view nothing"):
        matter.frame("nothing")


def test_declared_dates_and_booleans_keep_their_types(build):
    corpus = build({"a.txt": "A note", "b.txt": "Another"})
    with closing(sqlite3.connect(corpus.path)) as db, db:
        db.execute("CREATE TABLE g_x (doc_id TEXT, signed DATE, mutual BOOLEAN, fee REAL, no DATE)")
        db.execute("INSERT INTO g_x VALUES ('a', '2024-02-29', 1, 5, NULL)")
    for number, what in enumerate([{"sql": "SELECT * FROM g_x"}, {}]):
        for kind in ("csv", "xlsx", "parquet"):
            corpus.export(f"{number}.{kind}", *([] if what else ["g_x"]), **what)
        frame = polars.read_parquet(f"{number}.parquet")
        assert list(map(str, frame.dtypes)) == ["String", "Date", "Boolean", "Float64", "Date"]
        assert csv_rows(f"{number}.csv")[1] == ["a", "2024-02-29", "true", "5.0", ""]
        sheet = openpyxl.load_workbook(f"{number}.xlsx").worksheets[0]
        assert [cell.data_type for cell in sheet[2][:4]] == ["s", "d", "b", "n"]
        assert [source["path"] for source in about(f"{number}.parquet")["sources"]] == ["a.txt"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT max(day) AS last FROM t_a_001", date(2024, 3, 1)),
        ("WITH a AS (SELECT day AS d FROM t_a_001) SELECT d FROM a", date(2024, 1, 31)),
        ("SELECT date(day, '+1 day') FROM t_a_001", date(2024, 2, 1)),
        ("SELECT CASE WHEN 1 THEN day END FROM t_a_001", date(2024, 1, 31)),
        ("SELECT day__raw AS day FROM t_a_001", "2024-01-31"),
        ("SELECT coalesce(nullif(day, '2024-01-31'), 'none') FROM t_a_001", "none"),
        ("SELECT 1 UNION ALL SELECT 'a'", "1"),
        ("WITH n(i) AS (SELECT 1 UNION SELECT i FROM n) SELECT i FROM n", 1),
        ("PRAGMA table_info(t_a_001)", 0),
    ],
)
def test_a_querys_dates_are_dates_and_nothing_else_is(build, query, expected):
    build({"a.csv": SPENDING}).export("out.parquet", sql=query)
    assert polars.read_parquet("out.parquet").item(0, 0) == expected


def test_a_sum_goes_with_its_notes_and_sources_in_every_format(rnsr, matter):
    query = "SELECT currency, SUM(total) AS billed FROM invoices GROUP BY 1"
    result = matter.sql(query)
    doubt = next(note for note in result.notes if "doubtful documents" in note)
    path = "invoices/invoice-702260.pdf"
    for kind in ("csv", "xlsx", "parquet", "duckdb"):
        shown = rnsr("sql", matter.path, query, "-o", f"out.{kind}")
        assert shown.exit_code == 0 and doubt in shown.stderr
    assert csv_rows("out.csv") == [result.columns, *([c, str(n)] for c, n in result.rows)]
    beside = Path("out.about.txt").read_text("utf-8")
    assert all(text in beside for text in (query, doubt, f"{path}, page 1", "billed: see currency"))
    assert ("query", "note", doubt) in sheet_rows("out.xlsx", "notes")
    assert ("query", path, "invoice_702260", "1", None, None) in sheet_rows("out.xlsx", "sources")
    with duckdb.connect("out.duckdb") as db:
        (comment,) = db.execute("SELECT comment FROM duckdb_tables()").fetchone()
    assert json.loads(comment) == about("out.parquet") and doubt in about("out.parquet")["notes"]


def test_a_relation_goes_with_what_a_sum_of_it_would_be_told(matter):
    notes = "\n".join(matter.export("out.xlsx", "invoices").notes)
    assert "total: the sum includes doubtful documents" in notes and "differ in currency" in notes
    assert isinstance(sheet_rows("out.xlsx", "invoices")[1][9], datetime)
    assert len(sheet_rows("out.xlsx", "sources")) == 1 + matter.frame("invoices").height


@pytest.mark.parametrize(
    ("expression", "unit"),
    [
        ("y2024", {"unit": "USD", "scale": 10**6}),
        ("y2024 - y2023", {"unit": "USD", "scale": 10**6}),
        ("round(SUM(y2024) / 1000, 2)", {"unit": "USD", "scale": 10**9}),
        ("y2024 * 0.92", {"unit": "?", "scale": None}),
        ("y2024 / y2023", None),
        ("count(y2024)", None),
    ],
)
def test_a_querys_figures_have_the_unit_that_its_arithmetic_gives(build, expression, unit):
    build({"a.md": STATEMENT}).export("out.parquet", sql=f"SELECT {expression} AS x FROM t_a_001")
    assert about("out.parquet")["units"].get("x") == unit


@pytest.mark.parametrize(
    ("query", "units"),
    [
        ("SELECT amount FROM t_a_001", ["$", "EUR", "$"]),
        ("SELECT DISTINCT amount FROM t_a_001", ["$", "?"]),
        ("SELECT amount FROM t_a_001 WHERE item = 'Oil' UNION ALL SELECT 2", ["$", ""]),
    ],
)
def test_units_that_differ_by_row_get_a_column(build, query, units):
    corpus = build({"a.csv": SPENDING})
    ((dollar,),) = corpus.sql("SELECT amount__unit FROM t_a_001 LIMIT 1").rows
    corpus.export("out.csv", sql=query)
    shown = [row[1] for row in csv_rows("out.csv")]
    assert shown == ["amount__unit", *(unit.replace("$", dollar) for unit in units)]


def test_a_sheet_shows_the_scale_and_does_not_multiply_it_in(build):
    build({"a.md": STATEMENT}).export("out.xlsx", "t_a_001")
    cell = openpyxl.load_workbook("out.xlsx").worksheets[0]["B2"]
    assert (cell.value, cell.number_format) == (1200.5, '#,##0.0" million USD"')
    assert ("t_a_001", "unit of y2024", "USD, in millions") in sheet_rows("out.xlsx", "notes")


def test_as_printed_keeps_the_title_scale_sections_and_totals(rnsr, build):
    corpus = build({"a.md": STATEMENT})
    for kind in ("xlsx", "csv", "parquet"):
        assert rnsr("export", corpus.path, "t_a_001", "--as-printed", "-o", f"out.{kind}").stdout
    rows = sheet_rows("out.xlsx", "t_a_001")
    assert [row[0] for row in rows[:2]] == ["Statement of income", "(In millions)"]
    assert rows[3][1:] == ("2024", "2023") and rows[4][0] == "Revenue:"
    assert rows[7:10] == [
        ("Total revenue", 1500.5, 1350),
        ("Costs", -900, -800),
        ("Net income", 600.5, 550),
    ]
    sheet = openpyxl.load_workbook("out.xlsx")["t_a_001"]
    assert sheet["B9"].number_format == '0.0;"("0.0")"'
    assert csv_rows("out.csv")[1][0] == "(In millions)"
    assert csv_rows("out.csv")[-1] == ["Net income", "$ 600.5", "$ 550.0"]
    assert ("Total revenue", "1,500.5", "1,350.0", "total") in polars.read_parquet(
        "out.parquet"
    ).rows()
    assert about("out.parquet")["captions"] == ["Statement of income", "(In millions)"]
    refused = rnsr("export", corpus.path, "facts", "--as-printed", "-o", "facts.csv")
    assert "only a table or a family" in refused.stderr


def test_a_family_as_printed_is_each_of_its_tables(matter):
    done = matter.export("out", "f_remittance", as_printed=True)
    assert done.tables == [
        t["table_name"] for t in matter.tables() if t["family"] == "f_remittance"
    ]
    assert sorted(Path("out").glob("*.csv")) == done.files


COUNTING = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1048576) SELECT i FROM n"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (COUNTING, "needs 1,048,577 rows, and a worksheet holds 1,048,576"),
        ("SELECT hex(zeroblob(16384))", "a text of 32,768 characters"),
        ("SELECT SUM(total) FROM invoices", "GROUP BY"),
    ],
)
def test_a_refusal_leaves_the_old_file_and_no_other(rnsr, matter, tmp_path, query, message):
    Path("out.xlsx").write_text("mine")
    result = rnsr("sql", matter.path, query, "-o", "out.xlsx", "--replace")
    assert result.exit_code == 1 and message in result.stderr
    assert Path("out.xlsx").read_text() == "mine" and not list(tmp_path.glob("*draft"))


def test_what_a_spreadsheet_would_change_is_written_as_text(matter):
    matter.export(
        "out.xlsx", sql="SELECT 1234567890123456789, date('1850-01-02'), x'00ff', 1 a, 2 a"
    )
    header, row = sheet_rows("out.xlsx", "query")
    assert row == ("1234567890123456789", "1850-01-02", "00ff", 1, 2) and header[3:] == ("a", "a_2")


def test_nothing_is_written_over_without_replace(rnsr, build):
    corpus = build({"a.csv": SPENDING})

    def export(*more):
        return rnsr("sql", corpus.path, "SELECT 1", *more)

    Path("out.csv").write_text("mine")
    Path("out.about.txt").write_text("my notes")
    assert "add --replace" in export("-o", "out.csv").stderr
    assert Path("out.csv").read_text() == "mine"
    Path("out.csv").unlink()
    assert "is now out.about.1.txt" in export("-o", "out.csv").stderr
    assert Path("out.about.1.txt").read_text() == "my notes"
    assert export("-o", "out.csv", "--replace").exit_code == 0
    assert "is the corpus" in export("-o", corpus.path, "--format", "csv", "--replace").stderr
    assert export("-o", "out.txt").exit_code == export("--replace").exit_code == 2
    assert "cannot write" in export("-o", "out.csv/inner.csv").stderr
