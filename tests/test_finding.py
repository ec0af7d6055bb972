import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents import PROSE, Pdf, column, printed, tables_of

ROWS = [
    ["Item", "2023", "2022"],
    ["Rent", "1,250.00", "1,100.00"],
    ["Refund", "(370.00)", "15.50"],
    ["Total", "880.00", "1,115.50"],
]


def only_table(pdf):
    (table,) = tables_of(pdf.read())
    return table


def test_borderless_table_is_read_and_its_rows_stay_on_one_line():
    document = Pdf().text(60, 70, "Running costs", bold=True).rows(100, ROWS).read()
    (table,) = tables_of(document)
    assert (printed(table), table.trust, table.grid.title) == (ROWS, "trusted", "Running costs")
    assert "Refund  (370.00)  15.50" in document.pages[0].text.split("\n")


def test_ruled_table_of_words_keeps_wrapped_cells_and_spans():
    pdf = Pdf().grid([50, 200, 500], [90, 110, 145, 165]).grid([200, 500], [165, 185])
    pdf.rule(50, 165, 50, 185).rule(50, 185, 200, 185)
    pdf.rows(104, [["Term", "Meaning"]], (55, 205), left=2)
    pdf.rows(124, [["Works", "All that is described"], ["", "in the schedule"]], (55, 205), 2, 13)
    pdf.rows(159, [["Site", "The yard"], ["Fee", "The price"]], (55, 205), 2, 20)
    assert printed(only_table(pdf)) == [
        ["Term", "Meaning"],
        ["Works", "All that is described in the schedule"],
        ["Site", "The yard"],
        ["Fee", "The price"],
    ]


def test_borderless_table_of_words():
    rows = [["Party", "Role", "Seat"], ["Alpha", "Buyer", "Leeds"], ["Beta", "Seller", "York"]]
    rows += [["Gamma", "Agent", "Hull"], ["Delta", "Bank", "Bath"]]
    assert printed(only_table(Pdf().rows(100, rows, (60, 200, 340), left=3))) == rows


@pytest.mark.parametrize("underlined", [True, False])
def test_stacked_and_spanning_headers_name_the_columns(underlined):
    pdf = Pdf().text(325, 86, "Retail", align="centre").text(465, 86, "Trade", align="centre")
    if underlined:
        pdf.rule(275, 89, 375, 89).rule(415, 89, 515, 89)
    rows = [["", "2023", "2022", "2023", "2022"], ["North", "101", "202", "303", "404"]]
    table = only_table(
        pdf.rows(100, [*rows, ["South", "511", "612", "713", "814"]], (60, 300, 370, 440, 510))
    )
    names = ["label", "retail_2023", "retail_2022", "trade_2023", "trade_2022"]
    assert [c.name for c in table.columns] == names


def test_signs_that_stand_apart_join_their_figure():
    pdf = Pdf().rows(100, [["", "2023"], ["Sales", "1,250"], ["Returns", "(370"], ["Net", "880"]])
    table = only_table(pdf.text(280, 116, "$").text(348, 132, ")"))
    assert [row[1] for row in printed(table)] == ["2023", "$ 1,250", "(370 )", "880"]
    assert column(table) == [1250, -370]


def test_dot_leaders_and_raised_marks_stay_out_of_the_figures():
    rows = [["Region", "Sales"], ["North " + "." * 70, "1,234"], ["South" + " ." * 35, "766"]]
    pdf = Pdf().rows(100, [*rows, ["Total", "2,000"]]).text(340, 112, "1", size=6)
    table = only_table(pdf)
    assert printed(table)[1:3] == [["North", "1,234 1"], ["South", "766"]]
    assert (column(table), table.trust) == ([1234, 766], "trusted")


def test_wrapped_labels_and_section_labels():
    rows = [["", "2023"], ["Current assets:", ""], ["Cash", "120"]]
    rows += [["Receivables from customers, net of", ""], ["allowances", "345"], ["Total", "465"]]
    table = only_table(Pdf().rows(100, rows, step=12))
    assert [(row.kind, row.label) for row in table.rows[1:]] == [
        ("section", "Current assets:"),
        ("item", "Cash"),
        ("item", "Receivables from customers, net of allowances"),
        ("total", "Total"),
    ]


def test_invoice_lines_that_wrap_over_remarks_with_figures():
    xs = (50, 80, 350, 430, 520)
    pdf = Pdf().rows(100, [["Pos", "Artikel", "Menge", "Preis", "Betrag"]], xs, left=2)
    for y, row in (
        (120, ["1", "Papier", "20", "9,90", "198,00"]),
        (190, ["2", "Toner", "5", "55,00", "275,00"]),
    ):
        pdf.rows(y, [row], xs, left=2).text(80, y + 12, "Lieferung ab Werk")
        pdf.text(80, y + 24, "Listenpreis:").text(430, y + 24, "11,00", align="right")
    table = only_table(pdf)
    assert (column(table), column(table, 3), table.trust) == ([198, 275], [9.9, 55], "trusted")
    assert printed(table)[1][1] == "Papier Lieferung ab Werk Listenpreis: 11,00"


def test_first_and_last_rows_with_words_for_figures_are_rows():
    rows = [
        ["Item", "Amount"],
        ["Survey", "TBD"],
        ["Rent", "10.00"],
        ["Rates", "25.00"],
        ["Post", "waived"],
    ]
    assert printed(only_table(Pdf().rows(100, rows))) == rows


def test_tables_side_by_side_are_two():
    right = [["Region", "Staff"], ["North", "12"], ["South", "31"], ["Total", "43"]]
    pdf = Pdf().rows(100, ROWS, (40, 190, 260)).rows(107, right, (330, 540))
    assert [printed(table) for table in tables_of(pdf.read())] == [ROWS, right]


@pytest.mark.parametrize("page_turned", [False, True])
def test_sideways_table(page_turned):
    pdf = Pdf()
    if page_turned:
        pdf.canvas.setPageRotation(90)
    pdf.canvas.translate(900, 0)
    pdf.canvas.rotate(90)
    table = only_table(pdf.rows(100, ROWS))
    assert printed(table) == ROWS
    x0, y0, x1, y1 = table.grid.regions[0].box
    assert min(x0, y0) > 0
    assert (x1 - x0 > y1 - y0) == page_turned


@pytest.mark.parametrize("repeats_header", [True, False])
def test_table_over_pages_with_carried_forward_rows(repeats_header):
    header = [["Item", "Amount"]]
    pdf = Pdf().rows(
        730, [*header, ["Sand", "110.25"], ["Lime", "220.50"], ["Carried forward", "330.75"]]
    )
    rest = [["Brought forward", "330.75"], ["Slate", "40.10"], ["Total", "370.85"]]
    table = only_table(pdf.page().rows(60, header * repeats_header + rest))
    assert (column(table), table.trust) == ([110.25, 220.5, 40.1], "trusted")
    assert [region.page for region in table.grid.regions] == [1, 2]


def test_a_row_that_wraps_over_the_page_does_not_split_its_table():
    xs, header = (60, 140, 430, 520), ["Ref", "Item", "Hours", "Amount"]
    pdf = Pdf().rows(
        760,
        [header, ["A-1", "Drafting", "3", "110.25"], ["A-2", "Travel to", "2", "220.50"]],
        xs,
        2,
    )
    pdf.page().rows(
        60, [["", "the site"], ["A-3", "Filing", "1", "40.10"], ["Total", "", "6", "370.85"]], xs, 2
    )
    table = only_table(pdf)
    assert (column(table), table.trust) == ([110.25, 220.5, 40.1], "trusted")


def test_finished_tables_on_following_pages_stay_apart():
    assert len(tables_of(Pdf().rows(730, ROWS).page().rows(60, ROWS).read())) == 2


def test_two_columns_of_prose_are_read_one_after_the_other():
    pdf = Pdf().text(297, 60, "A title across both of the columns of this page", 14, align="centre")
    left, right = (textwrap.wrap(f"{side} {PROSE} {PROSE}", 50) for side in ("Left", "Right"))
    pdf.rows(100, list(zip(left, right, strict=True)), (50, 310), left=2, step=12)
    document = pdf.read()
    assert [line for line in document.pages[0].text.split("\n") if line][1:] == left + right
    assert not document.grids


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Contents", ""],
            ["Services", "2"],
            ["Charges", "5"],
            ["Liability", "9"],
            ["Notices", "12"],
        ],
        [["Alpha Ltd", "Beta Ltd"], ["1 Mill Lane", "2 Dock Road"], ["Leeds", "Hull"]],
        [["Invoice no:", "1042"], ["Order no:", "77"]],
    ],
    ids=["contents", "addresses", "fields"],
)
def test_lookalikes_are_not_tables(rows):
    assert not tables_of(Pdf().rows(100, rows, (60, 340), left=2).read())


words = st.text("abcdefghij", min_size=1, max_size=9)
figures = st.integers(-99_999, 999_999).map(lambda n: f"{n / 100:,.2f}")
lines = st.lists(st.one_of(words, figures, st.just(""), st.just("$")), min_size=4, max_size=4)


@given(st.lists(lines, min_size=1, max_size=14), st.booleans())
def test_nothing_is_lost_and_every_cell_resolves(rows, ruled):
    pdf = Pdf().rows(100, rows)
    if ruled:
        pdf.grid([50, 250, 345, 435, 525], [88 + 16 * n for n in range(len(rows) + 1)])
    document = pdf.page().read()
    text = document.pages[0].text
    assert sorted(text.split()) == sorted(filter(None, (cell for row in rows for cell in row)))
    for table in tables_of(document):
        assert all(text[c.char_start : c.char_end] == c.text for c in table.grid.cells)


def test_hanging_clause_numbers_stay_with_their_column():
    pdf, expected = Pdf(), []
    for x, clause in ((50, 1), (310, 2)):
        for part in range(3):
            lines = textwrap.wrap(f"Clause {PROSE}.", 45)
            pdf.text(x, 100 + 60 * part, f"{clause}.{part + 1}")
            pdf.rows(100 + 60 * part, [[line] for line in lines], (x + 26,), step=12)
            expected += [f"{clause}.{part + 1}", *" ".join(lines).split()]
    document = pdf.read()
    assert (document.pages[0].text.split(), document.grids) == (expected, [])


def test_a_slanted_watermark_stays_out_of_the_table():
    pdf = Pdf().rows(100, ROWS)
    pdf.canvas.translate(280, 680)
    pdf.canvas.rotate(40)
    document = pdf.text(0, 842, "PAID", size=50).read()
    assert printed(tables_of(document)[0]) == ROWS
    assert document.pages[0].text.endswith("\n\nPAID")


def test_invoices_in_a_bundle_stay_apart():
    pdf = Pdf()
    for number in (501, 502):
        pdf.text(60, 60, f"Invoice no: {number}").rows(100, ROWS[:3]).page()
    assert len(tables_of(pdf.read())) == 2
