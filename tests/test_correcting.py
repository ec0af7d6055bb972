"""Templates, corrected grids, and which table a review belongs to."""

import csv
import json
from pathlib import Path

import pytest

from rnsr_pipeline.review.spellings import restore_spellings
from rnsr_pipeline.review.template import read_grid, template_of
from rnsr_pipeline.steps.corrections import corrected
from rnsr_pipeline.steps.grid_matching import match
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_query import open_corpus
from tests.documents import bill, markdown, read, tables_of

STATEMENT = """<p>In millions</p><table>
<tr><td><td colspan=2>Year ended<tr><td>Line<td>2023<td>2022
<tr><td>Sales<sup>1</sup><td>$1,210<td>$1,004<tr><td>Fees<td>(370)<td>455
<tr><td>Total<td>840<td>1,459</table>"""
CODES = "Code,Day,Amount\n007,2024-03-04,5.50\n010,2024-03-05,7.25\n012,2024-03-06,9.00"


@pytest.fixture
def edit(rnsr):
    """Take a table's template, change its rows, and give it back."""

    def edit(name, change, *options, to=None, separator=","):
        Path("grid.csv").unlink(missing_ok=True)
        rnsr("review", "corpus.db", name, "--template", "grid.csv")
        rows = list(csv.reader(Path("grid.csv").read_text("utf-8-sig").splitlines()))
        change(rows)
        with Path("grid.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
        return rnsr("review", "corpus.db", to or name, "--grid", "grid.csv", "--json", *options)

    return edit


def put(row, col, text):
    return lambda rows: rows[row].__setitem__(col, text)


def query(sql):
    with open_corpus("corpus.db") as corpus:
        return corpus.sql(sql)


def test_an_unedited_template_changes_nothing(build, edit):
    digest = build({"a.html": STATEMENT}).manifest["digest"]
    assert json.loads(edit("t_a_001", lambda rows: None).stdout)["changes"] == []
    assert build().manifest["digest"] == digest


def test_every_table_of_the_example_survives_its_template(tmp_path):
    for path in sorted((Path(__file__).parents[1] / "examples/matter").rglob("*.pdf"))[::4]:
        document = read("pdf", path.read_bytes())
        for table in tables_of(document):
            (tmp_path / "grid.csv").write_bytes(template_of(table, "grid of t_a_001 #000000"))
            rows = read_grid(tmp_path / "grid.csv").rows
            restore_spellings(table, rows, *match(as_rows(table.grid.cells), rows))
            again = corrected(table, rows, {}, document)
            assert (again.grid.cells, again.rows, again.columns) == (
                table.grid.cells,
                table.rows,
                table.columns,
            )


def test_a_correction_keeps_spans_names_and_scale(build, edit):
    columns = build({"a.html": STATEMENT.replace("455", "4S5")}).table("t_a_001")["columns"]
    assert json.loads(edit("t_a_001", put(3, 2, "455")).stdout)["changes"] == [
        "row 4: '4S5' is now '455'"
    ]
    table = build().table("t_a_001")
    assert [(c["name"], c["heading"]) for c in table["columns"]] == [
        (c["name"], c["heading"]) for c in columns
    ]
    assert query("SELECT SUM(y2022), count(*) FROM t_a_001").rows == [(1459, 2)]
    assert query("SELECT text, scale FROM cells WHERE corrected").rows == [("455", 10**6)]


@pytest.mark.parametrize("separator", ",;\t")
def test_rows_are_added_and_deleted_through_a_spreadsheet(build, edit, separator):
    def in_a_spreadsheet(rows):
        for row, day in zip(rows[1:], (4, 5, 6), strict=True):
            row[:3] = str(int(row[0])), f"3/{day}/2024", f"{float(row[2]):g}"
        rows[1:3] = [["X1", "2024-03-01", "1.00"], rows[1]]

    build({"a.csv": CODES})
    changes = json.loads(edit("t_a_001", in_a_spreadsheet, separator=separator).stdout)["changes"]
    assert changes == [
        "row 2 is added: X1 | 2024-03-01 | 1.00",
        "a row is deleted: 010 | 2024-03-05 | 7.25",
    ]
    assert query("SELECT code, amount FROM t_a_001").rows == [("X1", 1), ("007", 5.5), ("012", 9)]


def changes_of(result):
    return json.loads(result.stdout)["changes"]


@pytest.mark.parametrize(
    ("printed", "saved", "now"),
    [
        ("1,210.50 40.125 1,300.625", "1210,5 40,125 1300,625", "90.125"),
        ("1.210,50 40,125 1.300,625", "1210.5 40.125 1300.625", "90,125"),
    ],
)
def test_a_figure_is_read_with_the_decimal_mark_of_its_spreadsheet(
    build, edit, printed, saved, now
):
    def in_another_locale(rows):
        for row, text in zip(rows[1:], saved.replace("40", "90").split(), strict=True):
            row[1] = text

    items = zip(("Rent", "Oil", "Total"), printed.split(), strict=True)
    build({"a.md": markdown([["Item", "Fee"], *items])})
    changes = changes_of(edit("t_a_001", in_another_locale, separator=";"))
    assert changes == [f"row 3: {printed.split()[1]!r} is now {now!r}"]
    assert query("SELECT SUM(fee) FROM t_a_001").rows == [(1300.625,)]


def test_a_misread_decimal_mark_can_be_corrected(build, edit):
    build({"a.md": markdown([["Item", "Fee"], ["A", "1.25"], ["B", "2,50"], ["C", "3.75"]])})
    assert changes_of(edit("t_a_001", put(2, 1, "2.50"))) == ["row 3: '2,50' is now '2.50'"]
    assert query("SELECT SUM(fee) FROM t_a_001").rows == [(7.5,)]


def test_a_date_is_read_in_the_order_of_its_spreadsheet(build, edit):
    def month_first(rows):
        for row, day in zip(rows[1:], (4, 5, 9), strict=True):
            row[1] = f"3/{day}/2024"

    build({"a.csv": CODES})
    assert changes_of(edit("t_a_001", month_first)) == ["row 4: '2024-03-06' is now '2024-03-09'"]


def test_a_correction_that_turns_figures_into_text_needs_confirming(build, edit):
    build({"a.csv": CODES})
    assert "become text" in edit("t_a_001", put(1, 2, "05")).stderr
    assert query("SELECT SUM(amount) FROM t_a_001").rows == [(21.75,)]
    assert "become text" in edit("t_a_001", put(1, 2, "05"), "--confirm").stdout


@pytest.mark.parametrize(
    ("printed", "saved", "is_changed"),
    [
        ("1E5", "100000", False),
        ("1E5", "1.00E+05", False),
        ("12e34", "1,2E+035", False),
        ("2E-3", "0.002", False),
        ("true", "TRUE", False),
        ("14:30", "02:30:00 PM", False),
        ("1234567890123456789", "1.23456789012346E+018", False),
        ("1234567890123456789", "1.23E+18", False),
        ("1E5", "1E6", True),
        ("1.50E-3", "1.51E-3", True),
        ("1E5", "100001", True),
    ],
)
def test_a_code_is_not_changed_by_a_spreadsheets_reading_of_it(
    build, edit, printed, saved, is_changed
):
    build({"a.md": markdown([["Item", "Ref", "Fee"], ["A", printed, "1"], ["B", "X7", "2"]])})
    assert bool(changes_of(edit("t_a_001", put(1, 1, saved)))) == is_changed


@pytest.mark.parametrize("has_stamp", [True, False])
def test_what_is_written_around_a_grid_is_left_out_and_listed(build, edit, has_stamp):
    def with_remarks(rows):
        rows[0][-1] *= has_stamp
        rows[1][2], rows[1][-1] = "6.50", "see the slip"
        rows[2].append("total")
        rows[:] = [["Checked by", "Ann"], [], *rows, [], ["Sent on Monday"]]

    build({"a.csv": CODES})
    outcome = json.loads(edit("t_a_001", with_remarks).stdout)
    assert outcome["changes"] == ["row 2: '5.50' is now '6.50'"]
    assert outcome["left_out"] == ["Checked by", "Ann", "see the slip", "total", "Sent on Monday"]


def test_a_row_above_the_grid_is_added_if_it_has_a_kind(build, edit):
    build({"a.csv": CODES})
    added = edit("t_a_001", lambda rows: rows.insert(0, ["", "", "Net", "header"]))
    assert changes_of(added) == ["row 1 is added: Net"]


def test_a_row_that_is_moved_and_corrected_is_still_that_row(build, edit):
    def corrected_and_sorted(rows):
        rows[1][1] = "130.25"
        rows[1:4] = rows[2], rows[3], rows[1]

    boxes = "SELECT item, _bbox FROM t_a_001 ORDER BY item"
    before = build({"a.pdf": bill("390.85")}).sql(boxes).rows
    assert changes_of(edit("t_a_001", corrected_and_sorted)) == [
        "row 4: '110.25' is now '130.25'",
        "the rows are in another order",
    ]
    assert query(boxes).rows == before


def test_a_reviewer_sets_a_rows_kind_and_it_stays(build, edit):
    build({"a.csv": CODES})
    changes = json.loads(edit("t_a_001", put(2, 3, "Memo")).stdout)["changes"]
    assert changes == ["row 3: its kind was item, and is now memo"]
    edit("t_a_001", lambda rows: rows.insert(1, ["001", "2024-03-01", "1.00"]))
    assert build().sql("SELECT SUM(amount) FROM t_a_001").rows == [(15.5,)]
    assert "a kind is one of" in edit("t_a_001", put(2, 3, "subtotl")).stderr


def test_another_tables_grid_is_refused(build, edit, rnsr, tmp_path):
    build({"a.pdf": bill(), "b.pdf": bill(number=2), "c.csv": CODES})
    assert "is the grid of t_a_001" in edit("t_a_001", put(1, 0, "Hire"), to="t_b_001").stderr
    (tmp_path / "plain.csv").write_text(CODES)
    assert "other figures" in rnsr("review", "corpus.db", "t_a_001", "--grid", "plain.csv").stderr


def test_a_failing_correction_needs_confirming_and_is_then_noted_everywhere(
    build, edit, rnsr, tmp_path
):
    digest = build({"a.pdf": bill(), "b.pdf": bill(number=2)}).manifest["digest"]
    assert "--confirm" in edit("t_a_001", put(1, 1, "910.25")).stderr
    assert build().manifest["digest"] == digest
    edit("t_a_001", put(1, 1, "910.25"), "--confirm", "--by", "auditor")
    corpus, said = build(), "corrected by auditor"
    for source in (
        "amount) FROM t_a_001",
        "amount) FROM f_item_amount",
        "value) FROM facts WHERE kind = 'item'",
    ):
        assert said in " ".join(corpus.sql(f"SELECT SUM({source}").notes)
    assert said not in " ".join(
        corpus.sql("SELECT SUM(amount) FROM f_item_amount WHERE _doc_id = 'b'").notes
    )
    assert said in " ".join(corpus.verify("910.25", sql="SELECT max(amount) FROM t_a_001").notes)
    assert said in " ".join(corpus.verify("40.10", [{"doc": "a", "text": "Fuel  40.10"}]).notes)
    assert "* 910.25" in rnsr("tables", "corpus.db", "t_a_001").stdout
    rnsr("report", "corpus.db")
    page = (tmp_path / "report.html").read_text()
    assert "<del>110.25</del> 910.25" in page
    assert "reviewed, but fails its checks" in page and "badge reviewed" not in page


FEES = markdown([["Item", "Fee"], ["Rent", "110.25"], ["Oil", "20.50"], ["Total", "190.75"]])
HOURS = markdown([["Item", "Fee"], ["Wash", "333.25"], ["Wax", "44.10"], ["Total", "888.88"]])


def trust(corpus):
    return [table["trust"] for table in corpus.tables()]


def test_a_review_follows_its_table_when_the_file_is_edited(build, rnsr):
    build({"a.md": FEES})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    assert trust(build({"a.md": HOURS + FEES})) == ["untrusted", "reviewed"]
    rnsr("gc", "--all")
    assert trust(build()) == ["untrusted", "reviewed"]
    rnsr("review", "corpus.db", "t_a_002", "--undo")
    assert trust(build()) == ["untrusted", "untrusted"]


def test_a_review_that_no_longer_fits_is_reported_until_it_is_withdrawn(build, edit, rnsr, drive):
    build({"a.md": FEES})
    edit("t_a_001", put(2, 1, "80.50"), "--by", "auditor")
    corpus = build({"a.md": HOURS})
    assert trust(corpus) == ["untrusted"] and "by auditor" in rnsr("ingest", drive).stdout
    assert "by auditor" in str(corpus.sql("SELECT cause FROM gaps").rows)
    assert "1 lapsed" in rnsr("report", "corpus.db").stdout
    assert trust(build({"a.md": FEES})) == ["reviewed"]
    build({"a.md": HOURS})
    assert "Withdrew 1" in rnsr("review", "corpus.db", "a.md", "--undo").stdout
    assert build().manifest["lapsed_reviews"] == []


@pytest.mark.parametrize("is_from_the_first_release", [False, True])
def test_offsets_that_point_at_another_table_do_not_move_a_review(
    build, edit, tmp_path, is_from_the_first_release
):
    build({"a.md": FEES + HOURS})
    edit("t_a_001", put(2, 1, "80.50"))
    (path,) = tmp_path.rglob("*.reviews.json")
    (review,) = json.loads(path.read_text())
    review |= {key: review[key] + len(FEES) for key in ("char_start", "char_end")}
    if is_from_the_first_release:
        review = dict(list(review.items())[:10])
    path.write_text(json.dumps([review]))
    assert trust(build()) == ["reviewed", "untrusted"]


def lapses(corpus):
    return len(corpus.manifest["lapsed_reviews"])


@pytest.mark.parametrize("steps", ["edit rename", "rename edit", "edit rename edit rename"])
def test_a_review_follows_its_file_through_edits_and_renames(build, rnsr, drive, steps):
    build({"a.md": FEES})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    path = drive / "a.md"
    for step in steps.split():
        if step == "edit":
            path.write_text(path.read_text() + "\nMore words.\n")
        else:
            path = path.rename(path.with_stem(f"{path.stem}x"))
        assert trust(build()) == ["reviewed"]
        rnsr("gc", "--all")
    corpus = build({"a.md": HOURS})
    assert (trust(corpus), lapses(corpus)) == (["untrusted", "reviewed"], 0)
    path.write_text(FEES.replace("20.50", "21.50"))
    assert lapses(build()) == 1
    path.rename(drive / "z.md")
    assert lapses(build()) == 1


def test_a_review_follows_each_copy_of_its_file(build, rnsr):
    build({"a.md": FEES, "copy.md": FEES})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    assert trust(build({"a.md": FEES + "\nMore words."})) == ["reviewed", "reviewed"]
    assert lapses(build({"a.md": HOURS})) == 1
    rnsr("review", "corpus.db", "a.md", "--undo")
    corpus = build()
    assert (trust(corpus), lapses(corpus)) == (["untrusted", "reviewed"], 0)


@pytest.mark.parametrize(
    ("edited", "subject"), [(FEES + "\nMore words.", "t_a_001"), (HOURS, "a.md")]
)
def test_a_withdrawn_review_does_not_return_with_the_earlier_file(build, rnsr, edited, subject):
    build({"a.md": FEES})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    build({"a.md": edited})
    rnsr("review", "corpus.db", subject, "--undo")
    corpus = build({"a.md": FEES})
    assert (trust(corpus), lapses(corpus)) == (["untrusted"], 0)


def test_a_replaced_review_does_not_return_with_the_earlier_file(build, edit, rnsr):
    build({"a.md": FEES})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    build({"a.md": FEES + "\nMore words."})
    edit("t_a_001", put(2, 1, "80.50"))
    assert build({"a.md": FEES}).sql("SELECT SUM(fee) FROM t_a_001").rows == [(190.75,)]


@pytest.mark.parametrize("above", ["# Invoice {}", "# Invoice\n\nFor the {} site.\n\nSee below."])
def test_a_review_stays_on_its_own_of_two_tables_with_the_same_cells(build, edit, rnsr, above):
    north, south = (f"{above.format(site)}\n\n{FEES}\n" for site in ("north", "south"))
    build({"a.md": north + south})
    edit("t_a_002", put(2, 1, "80.50"))
    assert trust(build({"a.md": south + north})) == ["reviewed", "untrusted"]
    refusal = rnsr("review", "corpus.db", "t_a_002", "--grid", "grid.csv").stderr
    assert "t_a_002 has changed since that template was written" in refusal
    assert trust(build({"a.md": south})) == ["reviewed"]
    corpus = build({"a.md": north})
    assert (trust(corpus), lapses(corpus)) == (["untrusted"], 1)


@pytest.mark.parametrize("above", ["# Fees (in {})", "# Fees\n\nAll amounts are in {}."])
def test_a_review_lapses_when_the_scale_of_its_table_changes(build, rnsr, above):
    build({"a.md": f"{above.format('millions')}\n\n{FEES}"})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    corpus = build({"a.md": f"{above.format('thousands')}\n\n{FEES}"})
    assert (trust(corpus), lapses(corpus)) == (["untrusted"], 1)


def test_a_review_from_the_first_release_lapses_when_its_file_is_edited(build, rnsr, tmp_path):
    build({"a.md": f"# North\n\n{FEES}\n# South\n\n{FEES}"})
    rnsr("review", "corpus.db", "t_a_002", "--accept")
    (path,) = tmp_path.rglob("*.reviews.json")
    path.write_text(json.dumps([dict(list(json.loads(path.read_text())[0].items())[:10])]))
    assert trust(build()) == ["untrusted", "reviewed"]
    corpus = build({"a.md": f"# North\n\n{FEES}"})
    assert (trust(corpus), lapses(corpus)) == (["untrusted"], 1)
