"""Units and scales, wherever a document states them."""

import io
from datetime import timedelta

import openpyxl
import pytest

from rnsr_pipeline import ingest
from rnsr_query import open_corpus
from tests.documents import checked, markdown, read, tables_of


def rows(text):
    return [line.split("|") for line in text.split("\n")]


def of_items(table, field, col=-1):
    col, items = col % len(table.columns), table.item_rows()
    cells = zip(table.grid.cells, table.values, strict=True)
    return [getattr(v, field) for c, v in cells if v and c.col == col and c.row in items]


UNITS = {
    "an uncommon code": ("Ccy|Amount\nUSD|10.00\nEUR|12.00\nTHB|400.00", ["USD", "EUR", "THB"]),
    "lower case": ("Paid in|Amount\nusd|10.00\neur|12.00", ["USD", "EUR"]),
    "names": ("Currency|Amount\nSterling|10.00\nUS Dollar|12.00", ["GBP", "USD"]),
    "an unknown one": ("Currency|Amount\nUSD|10.00\nDoubloons|12.00", ["USD", "DOUBLOONS"]),
    "sections": ("Payer|Amount\nGBP accounts|\nA|10.00\nEUR accounts|\nB|12.00", ["GBP", "EUR"]),
    "another dollar": ("Item|'000 $ CAN\nA|$10\nB|12", ["CAD", "CAD"]),
    "a dollar's code beside it": ("Ccy|Amount\nAUD|$10.00\nUSD|$12.00", ["AUD", "USD"]),
    "weights": ("Goods|Unit|Quantity\nSand|Tonnes|12\nLime|kg|800", ["t", "kg"]),
    "labels": ("Measure|2024\nOutput (tonnes)|120\nSales (EUR)|800", ["t", "EUR"]),
    "a fraction among percentages": ("Fund|Share\nA|55%\nB|0.3\nC|15%", ["%", "", "%"]),
    "a rate in a heading": ("Item|VAT 20%\nA|10\nB|12", ["", ""]),
    "two dollars": ("Client|Fee\nA|$100.00\nB|C$830.10", ["USD", "CAD"]),
    "codes in labels": ("Account|Balance\nNorth GBP|10.00\nSouth EUR|12.00", ["GBP", "EUR"]),
    "initials": ("Fee earner|Fee\nAMD|10\nJMD|12\nRJH|9", ["", "", ""]),
    "minutes": ("Task|Minutes\nA|90\nB|1h 30m", ["min", "min"]),
    "a note's currency": ("(in thousands of euros)|2024\nSales|120\nWages|80", ["EUR", "EUR"]),
    "flats": ("Unit|Rent\n1A|900\n2B|950", ["", ""]),
    "goods named like codes": ("Item|Amount\nPen|2\nCup|3\nTop|9", ["", "", ""]),
}


@pytest.mark.parametrize(("text", "units"), UNITS.values(), ids=UNITS)
def test_each_figure_has_the_unit_that_is_stated_for_it(text, units):
    assert of_items(checked(rows(text)), "unit") == units


def test_durations_are_hours_and_times_of_day_are_text():
    table = checked(rows("Task|Start|Time\nA|09:00|1:30\nB|11:15|2h 15m\nC|14:30|45 min"))
    assert (of_items(table, "number"), table.columns[1].type) == ([1.5, 2.25, 0.75], "text")


def workbook(lines, number_format):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    for (cell,) in book.active["B2:B9"]:
        cell.number_format = number_format
    book.save(saved)
    return tables_of(read("workbook", saved.getvalue()))[0]


def test_a_sheets_negative_time_keeps_its_size():
    lines = [["Day", "Overtime"], ["Mon", timedelta(hours=-1.5)], ["Tue", timedelta(hours=2)]]
    assert of_items(workbook(lines, "[h]:mm"), "number") == [-1.5, 2]


@pytest.mark.parametrize(
    ("number_format", "unit", "scale"),
    [
        ('0 "kg"', "kg", 1),
        ('0.0" t"', "t", 1),
        ("[$$-1009]#,##0", "CAD", 1),
        ('£0"k"', "GBP", 1000),
    ],
)
def test_a_cell_format_gives_a_unit_and_a_scale(number_format, unit, scale):
    table = workbook([["Goods", "Sold"], ["Sand", 12], ["Lime", 8]], number_format)
    assert (of_items(table, "unit"), of_items(table, "scale")) == ([unit] * 2, [scale] * 2)


@pytest.mark.parametrize(("number_format", "scale"), [("#,##0,", 1), ("#,##0", 1000)])
def test_a_figure_that_is_only_displayed_in_thousands_is_not_scaled(number_format, scale):
    table = workbook([["Site", "Sales (£000)"], ["A", 1250000], ["B", 310000]], number_format)
    assert of_items(table, "scale") == [scale, scale]


INCOME = markdown(
    rows("Line|2024\nRevenue|27,298\nWages|11,417\nEarnings per share|3.12"), "(in millions)"
)
STORES = markdown(rows("Region|Leases\nNorth|4,113\nSouth|2,871"))
REPORTS = {
    "none is stated": (STORES, 1, None),
    "the same figures elsewhere": (
        f"# Results\n\n{INCOME}\n# Other\n\n"
        + markdown(rows("Line|2024\nRevenue|27,298\nLeases|4,113")),
        10**6,
        "same figures",
    ),
    "a statement for the whole report": (
        "# Basis\n\nAll amounts are in thousands unless otherwise stated.\n\n"
        + "# Notes\n\n"
        + "The leases are short.\n\n" * 20
        + STORES,
        1000,
        "All amounts",
    ),
    "a table that says it is in full": (
        "All amounts are in thousands.\n\n"
        + "Fine.\n\n" * 60
        + f"These are in whole pounds.\n{STORES}",
        1,
        "whole pounds",
    ),
    **{
        wording: (f"{wording}.\n\n" + "The leases are short.\n\n" * 20 + STORES, scale, wording)
        for wording, scale in {
            "Values are rounded to the nearest thousand dollars": 1000,
            "Figures are stated in $m throughout": 10**6,
            "All amounts are in EUR million": 10**6,
            "The accounts are presented in thousands of Canadian dollars": 1000,
            "All amounts are in €000": 1000,
        }.items()
    },
    "nothing says": (f"# Results\n\n{INCOME}\n# Other\n\n{STORES}", None, None),
    "prose nearby": (f"Sales rose to $2.1\nbillion, from just\n$2 billion.\n{STORES}", 1, None),
}


@pytest.mark.parametrize(("text", "scale", "source"), REPORTS.values(), ids=REPORTS)
def test_a_table_inherits_its_scale_or_does_not_know_it(tmp_path, text, scale, source):
    (tmp_path / "report.md").write_text(text)
    with open_corpus(ingest(tmp_path / "report.md", tmp_path / "corpus.db").corpus) as corpus:
        [(found, stated)] = corpus.sql(
            "SELECT f.scale, scale_source FROM facts f JOIN table_columns USING (table_name, col)"
            " WHERE value = 4113"
        ).rows
    assert found == scale
    assert source in stated if source else stated is None


def test_amounts_per_share_and_counts_of_shares_keep_their_own_scale():
    table = checked(
        rows("Line|2024\nNet sales|27,298\nWages|9,114\nDiluted|3.12\nAverage shares|451,220"),
        "(in millions, except per share amounts and shares in thousands)",
    )
    assert [value.scale for value in table.values if value] == [10**6, 10**6, 1, 1000]
