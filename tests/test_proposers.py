"""Layouts that need more than figures under each other, and things that only look like tables."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnsr_pipeline.tables.find.weights import WEIGHTS
from tests.documents import PROSE, Pdf, column, printed, read, tables_of, tagged_table

XS = (50, 80, 330, 430, 530)
HEADER = ["Pos", "Service", "Hours", "Rate", "Amount"]
LINES = [
    ["1", "Site survey", "3", "110.00", "330.00"],
    ["2", "Drawings", "2", "95.50", "191.00"],
    ["3", "Site visit", "2", "95.50", "191.00"],
    ["4", "Final report", "4", "80.00", "320.00"],
]
AMOUNTS = [330, 191, 191, 320]
COSTS = [
    ["Item", "Count", "Cost"],
    ["Sand", "12", "340"],
    ["Lime", "7", "95"],
    ["Slate", "31", "4"],
]


def only_table(pdf):
    (table,) = tables_of(pdf.read())
    return table


def test_a_caption_in_the_margin_and_notes_under_figures_do_not_cut_a_table():
    pdf = Pdf().rows(100, [["Effect", "First", "Second"]], (150, 380, 480))
    rows = [["Rain", "6.98", "23.11"], ["Wind", "5.82", "18.74"], ["Frost", "16.33", "13.70"]]
    pdf.rows(124, rows, (150, 380, 480), step=24)
    pdf.rows(136, [["", "df = 1", "df = 1"]] * 3, (150, 380, 480), step=24)
    caption = ["Table 1.", "Effects of the", "weather on the", "harvest"]
    document = pdf.rows(154, [[line] for line in caption], (40,), step=12).read()
    (table,) = tables_of(document)
    assert (column(table, 1), column(table, 2)) == ([6.98, 5.82, 16.33], [23.11, 18.74, 13.7])
    assert "\n".join(caption) in document.pages[0].text


def test_rows_whose_figures_have_remarks_are_no_header():
    rows = [["Effect", "First", "Second"], ["Rain", "1.55, ns", "1.42, ns"]]
    rows += [["Wind", "1.99, ns", "1.07, ns"], ["Frost", "2.99", "2.10, ns"]]
    assert printed(only_table(Pdf().rows(100, rows, (60, 380, 480)))) == rows


def test_a_lone_nil_does_not_cut_a_table_of_words():
    rows = [[f"Code {name}", "Seed", name, "Coated"] for name in PROSE.title().split()[:9]]
    rows[0], rows[5][2] = ["Code", "Kind", "Treatment", "Finish"], "None"
    assert printed(only_table(Pdf().rows(100, rows, (60, 200, 320, 440), left=4))) == rows


def test_text_that_is_drawn_again_in_pieces_is_read_once():
    rows = [[f"Field number {n}", f"Grade {n} barley", f"{n}1.50"] for n in range(1, 10)]
    rows.insert(0, ["Place", "Crop", "Yield"])
    pdf = Pdf()
    for n, row in enumerate(rows):
        for x, text in zip((60, 220, 400), row, strict=True):
            pdf.text(x, 100 + 16 * n, text[:-2]).text(x, 100 + 16 * n, text)
    assert printed(only_table(pdf)) == rows


def with_details(pdf, y, lines):
    """Each record has a small table of its own under it."""
    for line in lines:
        pdf.rows(y, [line], XS, left=2)
        details = [["From", "Until", "Shift", "Fee"], ["03.02.2024", "09.02.2024", "Day", line[3]]]
        pdf.rows(y + 12, details, (95, 160, 225, 295), left=3, step=12)
        y += 42
    return pdf


def letterhead(pdf, number=70412):
    pdf.text(50, 50, "Hartley Surveys Ltd", bold=True).text(50, 64, "Phone 0113 496 0100")
    pdf.rows(
        78, [["12 Mill Lane"], ["Leeds"], [f"Invoice no: {number}"], ["For Beta Ltd"]], step=14
    )
    return pdf.rows(134, [["Dock Road"], ["Hull"], ["Attention of the buyer"]], step=14)


@pytest.mark.parametrize("has_total", [True, False])
def test_records_with_details_are_one_table_under_a_repeated_letterhead(has_total):
    pdf = Pdf()
    with_details(letterhead(pdf).rows(200, [HEADER], XS, left=2), 216, LINES[:2]).page()
    with_details(letterhead(pdf).rows(200, [HEADER], XS, left=2), 216, LINES[2:])
    if has_total:
        pdf.rows(310, [["", "Total", "", "", "1,032.00"]], XS, left=2)
    table = only_table(pdf)
    assert (printed(table)[0], column(table), table.trust) == (HEADER, AMOUNTS, "trusted")
    assert printed(table)[1][1].startswith("Site survey From Until")


def test_a_total_finds_its_column_where_there_is_no_header():
    pdf = with_details(Pdf(), 100, LINES).text(430, 330, "Amount due").text(500, 330, "1,032.00")
    assert column(only_table(pdf)) == AMOUNTS


def test_figures_on_other_baselines_and_long_notes_between_records():
    pdf = Pdf().rows(80, [HEADER], XS, left=2)
    for number, line in enumerate(LINES):
        y = 104 + 170 * number
        pdf.rows(y, [line[:2]], XS, left=2).rows(y + 5, [["", "", line[2]]], XS, left=2)
        pdf.rows(y + 12, [["", "", "", *line[3:]]], XS, left=2)
        notes = textwrap.wrap(f"{PROSE}. {PROSE}. {PROSE}.", 45)
        pdf.rows(y + 24, [["", note] for note in notes], XS, left=2, step=12)
    table = only_table(pdf)
    assert (column(table), column(table, 2), table.trust) == (AMOUNTS, [3, 2, 2, 4], "trusted")
    assert [row[0] for row in printed(table)] == ["Pos", "1", "2", "3", "4"]


def test_credits_among_records_with_details_stay_rows():
    pdf = Pdf().rows(100, [["Ref", "Details", "Date", "Debit", "Credit"]], XS, left=2)
    sides = [["110.00", ""], ["", "45.50"], ["220.00", ""], ["30.00", ""], ["", "12.25"]]
    for number, side in enumerate(sides):
        y = 116 + 100 * number
        pdf.rows(y, [[f"R-{number}", "Site works", f"0{number + 1}/05/2024", *side]], XS, left=2)
        pdf.rows(y + 12, [["Shift", "Crew"], ["Day", "4"]], (110, 230), step=12)
    table = only_table(pdf.rows(560, [["", "Total", "", "360.00", "57.75"]], XS, left=2))
    assert (column(table, 3), column(table, 4)) == ([110, 220, 30], [45.5, 12.25])


def test_invoices_with_details_in_a_bundle_stay_apart():
    pdf = Pdf()
    for number in (70412, 70413):
        with_details(letterhead(pdf, number).rows(200, [HEADER], XS, left=2), 216, LINES).page()
    assert [column(table) for table in tables_of(pdf.read())] == [AMOUNTS, AMOUNTS]


@pytest.mark.parametrize("step", [44, 80])
@pytest.mark.parametrize("rulings", ["none", "across", "grid"])
def test_rows_far_apart(rulings, step):
    pdf = Pdf().rows(100, COSTS, step=step)
    ys = [100 + step * (row - 0.6) for row in range(len(COSTS) + 1)]
    if rulings == "grid":
        pdf.grid([50, 250, 350, 440], ys)
    for y in ys if rulings == "across" else ():
        pdf.rule(50, y, 440, y)
    assert printed(only_table(pdf)) == COSTS


def test_rows_parted_by_blank_rows():
    pdf = Pdf().rows(100, [HEADER, LINES[0]], XS, left=2).rows(228, LINES[1:3], XS, left=2)
    assert column(only_table(pdf.rows(500, LINES[3:], XS, left=2))) == AMOUNTS


def test_whole_numbers_go_on_under_a_repeated_letterhead():
    pdf = Pdf()
    letterhead(pdf).rows(200, COSTS).page()
    letterhead(pdf).rows(200, COSTS[:1] + COSTS[:0:-1])
    assert column(only_table(pdf)) == [340, 95, 4, 4, 95, 340]


@pytest.mark.parametrize("staff", ["{}3", "some"])
def test_a_ruled_list_goes_on_with_no_header(staff):
    rows = [
        [f"0{n}/11/2024", f"Works {'ABCDEF'[n - 1]}", "Leeds", staff.format(n)] for n in range(1, 7)
    ]
    xs, pdf = (55, 155, 305, 405), Pdf()
    for x, heading in zip(xs, ["Date", "Firm", "Town", "Staff"], strict=True):
        pdf.text(x, 100, heading, bold=True)
    pdf.rows(116, rows[:3], xs, left=4).grid([50, 150, 300, 400, 500], range(88, 153, 16)).page()
    pdf.rows(100, rows[3:], xs, left=4).grid([50, 150, 300, 400, 500], range(88, 137, 16))
    table = only_table(pdf)
    assert (printed(table)[1:], [row.kind for row in table.rows].count("item")) == (rows, 6)


def test_a_section_label_under_the_header_is_not_the_header():
    xs, header = (50, 120, 430, 520), ["Ref", "Item", "Hours", "Amount"]
    rows = [header, ["", "Premises"], ["A-1", "Cleaning", "3", "110"], ["A-2", "Power", "2", "220"]]
    table = only_table(Pdf().rows(100, rows, xs, left=2).rule(45, 104, 525, 104))
    assert (printed(table)[0], column(table)) == (header, [110, 220])


@pytest.mark.parametrize("header_walls", [[50, 250, 350, 500], [50, 500]])
def test_a_header_boxed_apart_from_its_body(header_walls):
    rows = [["Offence", "Class", "Court"], ["Theft", "Minor", "Lower"], ["Fraud", "Major", "Upper"]]
    pdf = Pdf().grid(header_walls, [86, 106]).rows(100, rows[:1], (55, 255, 355), left=3)
    pdf.grid([50, 250, 350, 500], [120, 140, 160]).rows(134, rows[1:], (55, 255, 355), 3, 20)
    assert printed(only_table(pdf)) == rows


@pytest.mark.parametrize("angle", [90, -90])
def test_headings_written_upright(angle):
    xs, names = (60, 200, 230, 260), ["Ann Lee", "Bob Marsh", "Spoilt papers"]
    rows = [["North", "12", "31", "2"], ["South", "40", "15", "1"], ["Total", "52", "46", "3"]]
    pdf = Pdf().rows(200, rows, xs).text(60, 184, "Ward").text(60, 60, PROSE[:90])
    for x, name in zip(xs[1:], names, strict=True):
        pdf.canvas.saveState()
        pdf.canvas.translate(x - (2 if angle > 0 else 9), 842 - 184)
        pdf.canvas.rotate(angle)
        pdf.text(0, 842, name, align="left" if angle > 0 else "right").canvas.restoreState()
    assert printed(only_table(pdf)) == [["Ward", *names], *rows]


def test_stacked_tables_stay_apart():
    pdf = Pdf().rows(100, [HEADER, *LINES[:2]], XS, left=2)
    pdf.text(80, 152, "Expenses", bold=True).text(430, 152, "Factor", bold=True, align="right")
    tables = tables_of(pdf.rows(168, LINES[2:], XS, left=2).read())
    assert [column(table) for table in tables] == [AMOUNTS[:2], AMOUNTS[2:]]


def test_a_table_of_codes_with_gaps():
    rows = [["Outer", "Long", "Inner", "Last"], ["A1", "B1", "C1", "D1"]]
    rows += [["", f"B{n}", f"C{n}", f"D{n}"] for n in (2, 3, 4)]
    pdf = Pdf().rows(116, rows[1:], (60, 160, 260, 360), left=4)
    for x, heading in zip((60, 160, 260, 360), rows[0], strict=True):
        pdf.text(x, 100, heading, bold=True)
    assert printed(only_table(pdf)) == rows


def test_prose_beside_a_margin_heading_is_not_a_table():
    lines = textwrap.wrap(f"{PROSE} {PROSE} {PROSE}", 80)
    pdf = Pdf().rows(100, [[line] for line in lines], step=12)
    pdf.text(530, 100, "Shift work", align="right").text(530, 124, "163", align="right")
    assert not pdf.read().grids


@pytest.mark.parametrize(
    "rows",
    [
        [["Customer", "Beta Ltd"], ["Terms", "Cash"], ["Office", "Leeds"], ["Region", "North"]],
        [["Account", "9920071"], ["Branch", "234"], ["Product", "704"]],
        [["Invoice #", "2015092-1", "Month", "May"], ["Date", "05/31/20", "Buyer", "Beta Ltd"]],
    ],
    ids=["words", "codes", "two pairs a row"],
)
def test_boxes_of_labels_and_values_are_text(rows):
    xs = range(200, 201 + 90 * len(rows[0]), 90)
    pdf = Pdf().rows(100, rows, [x + 4 for x in xs], left=4)
    document = pdf.grid(xs, range(88, 89 + 16 * len(rows), 16)).read()
    assert not document.grids
    assert document.pages[0].text.split("\n") == ["  ".join(row) for row in rows]


def test_a_tagged_table_is_read_where_its_layout_shows_nothing():
    rows = [["Party", "Role"], ["Alpha", "Buyer"], ["Beta", "Seller"], ["Gamma", "Agent"]]
    assert not Pdf().rows(100, rows, (60, 400), left=2).read().grids
    (table,) = tables_of(read("pdf", tagged_table(rows, (60, 400))))
    assert (printed(table), table.grid.header_rows) == (rows, 1)


@pytest.mark.parametrize("has_total", [False, True])
def test_a_close_second_is_noted_unless_a_total_settles_it(has_total, monkeypatch):
    """The fees are remarks in one reading, and a column in the other, which is made to lose."""
    monkeypatch.setitem(WEIGHTS, "carried_header", WEIGHTS["aligned_figures"] + 0.3)
    pdf = Pdf()
    for lines in (LINES[:2], LINES[2:]):
        pdf.rows(100, [HEADER], XS, left=2)
        for y, line in zip((116, 164), lines, strict=True):
            details = [["Crew", "Shift", "Van", "Fee"], ["Team A", "Day", "None", "12.50"]]
            pdf.rows(y, [[*line[:3], "Fixed", line[4]]], XS, left=2).rows(
                y + 14, details, (180, 250, 360, 580), 3, 12
            )
        if has_total and lines[0] is LINES[2]:
            pdf.rows(216, [["", "Total", "", "", "1,032.00"]], XS, left=2)
        pdf.page()
    notes = [note.text for table in tables_of(pdf.read()) for note in table.notes]
    assert any("could also be read as" in note for note in notes) != has_total


def test_a_decimal_point_that_is_printed_out_of_order():
    pdf = Pdf().rows(100, [["Seed", "Yield"], ["Alpha", "2.4"], ["Beta", ""], ["Gamma", "3.1"]])
    pdf.canvas._code.append("BT /F1 10 Tf 326.1 710 Td [(1) -278 (9) 834 (.)] TJ ET")
    assert column(only_table(pdf)) == [2.4, 1.9, 3.1]


cells = st.sampled_from(["", "", "Total", "Site work", "Rate", "2", "10.00", "20.00", "30.00 each"])
pages = st.lists(st.lists(cells, min_size=5, max_size=5), min_size=1, max_size=9)


@given(st.lists(pages, min_size=1, max_size=3), st.sampled_from([8, 12, 40]))
def test_nothing_is_lost_when_tables_contend(contents, step):
    pdf = Pdf()
    for rows in contents:
        pdf.rows(80, [HEADER], XS, left=2).rows(96, rows, (20, 110, 330, 430, 530), 2, step).page()
    document = pdf.read()
    for page, rows, places in zip(document.pages, contents, document.printed, strict=True):
        words = sorted(" ".join(cell for row in [HEADER, *rows] for cell in row).split())
        pieces = [page.text[piece.char_start : piece.char_end] for piece in places.pieces]
        assert sorted(page.text.split()) == sorted(" ".join(pieces).split()) == words
    for table in tables_of(document):
        for cell in table.grid.cells:
            assert document.pages[cell.page - 1].text[cell.char_start : cell.char_end] == cell.text
