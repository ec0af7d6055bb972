"""What each row is, and what a plain sum of the items then gives."""

import io
import zipfile

import openpyxl
import pytest

from tests.documents import checked, read, tables_of


def table_of(text):
    return checked([line.split("|") for line in text.split("\n")])


def plain_sum(table, name=None):
    col = [c.name for c in table.columns].index(name) if name else len(table.columns) - 1
    cells, items = zip(table.grid.cells, table.values, strict=True), table.item_rows()
    values = [value for c, value in cells if value and c.col == col and c.row in items]
    total = round(sum(value.number for value in values if not value.repeated), 2)
    return total, [note.text for note in table.notes if note.col == col]


CLEAR = {
    "a department of one": (
        "Name|Pay\nAda|3,120.25\nBen|2,870.00\nKitchen|5,990.25\nCy|4,100.40\nOffice|4,100.40\n"
        "Dot|2,015.10\nEd|1,980.75\nYard|3,995.85",
        14086.5,
    ),
    "parents above their parts": (
        "Item|Cost\nWorks|9,412.30\nRoof|4,106.15\nTiles|3,001.10\nFelt|1,105.05\nWalls|5,306.15\n"
        "Brick|4,200.90\nMortar|1,105.25",
        9412.3,
    ),
    "running totals": (
        "Week|Sales\nOne|412.35\nTwo|198.20\nTotal to date|610.55\nThree|77.15\n"
        "Total to date|687.70",
        687.7,
    ),
    "a summary under the list": (
        "Shop|Kind|Spent\nAlder|Food|41.17\nBirch|Fuel|63.02\nCedar|Food|18.96\nDamson|Fuel|55.41\n"
        "Summary||\nFood||60.13\nFuel||118.43",
        178.56,
    ),
    "balances named by their dates": (
        "Movement|Amount\nAt 1 January|1,693.20\nGifts|209.45\nGrants|52.98\n"
        "At 31 December|1,955.63",
        262.43,
    ),
    "balances in other words": (
        "Entry|Amount\nFunds held at start|12,500.00\nTop-up|5,010.20\nReport|-3,850.75\n"
        "Funds held at end|13,659.45",
        1159.45,
    ),
    "a median": (
        "Name|Fee\nA|1840\nB|2275\nC|960\nMedian fee|1840\nMean fee|1691.67",
        5075,
    ),
    "an extreme in other words": (
        "Month|Litres\nJan|84,210\nFeb|77,935\nMar|91,480\nMean|84,542\nLeanest month|77,935",
        253625,
    ),
    "a refund that the total adds": (
        "Asset|Kind|Value\nHouse|Land|41,200.50\nTax|Refund|312.45\nBank|Cash|907.10\n"
        "Total||42,420.05",
        42420.05,
    ),
    "numbered columns over round figures": (
        "Item|Q1|Q2\n1|2|3\nA|6000|23000\nB|29000|15000\nC|7000|29000\nD|29000|9000\n"
        "E|1000|8000\nF|23000|11000\nAll costs|95000|95000",
        95000,
    ),
    "cereal": ("Goods|Value\nPaste|134.40\nAll Bran|35.88\nGel|80.91", 251.19),
    "averages and extremes": (
        "Site|Rent\nA|410.00\nB|655.50\nC|301.25\nTotal|1,366.75\nAverage|455.58\nHighest|655.50",
        1366.75,
    ),
    "a row of codes": ("Payee|Fuel\nAccount code|7300\nAlder|41.17\nBirch|63.02", 104.19),
    "a lump sum": (
        "Item|Fee\nSurvey|910.00\nLump sum|4,455.00\nPlans|322.10\nTotal|5,687.10",
        5687.1,
    ),
    "a fee that includes parking": (
        "Item|Fee\nRoom|240.00\nIncluding parking fee|35.50\nDinner|61.20\nTotal|336.70",
        336.7,
    ),
    "hours, then a rate and the pay": (
        "Day|Hours\nMon|8\nTue|8\nWed|7\nThu|8\nTotal hours|31\nRate|20\nPay|620",
        31,
    ),
    "a customer called Total": (
        "Customer|Owes\nAbbey|1,540.50\nTotal Fitness|860.00\nBirch|2,215.80",
        4616.3,
    ),
    "a type that the total proves to be negative": (
        "Ref|Type|Amount\nA1|Invoice|812.40\nA2|Credit note|95.15\nA3|Invoice|330.05\n"
        "Total||1,047.30",
        1047.3,
    ),
    "an order's total on each line": (
        "Order no|Item|Line|Order total\nK1|Ink|12.40|42.55\nK1|Pad|30.15|42.55\nK2|Pen|7.10|7.10\n"
        "K3|Cup|5.25|14.35\nK3|Mug|9.10|14.35",
        64.0,
    ),
}


@pytest.mark.parametrize(("text", "wanted"), CLEAR.values(), ids=CLEAR)
def test_a_clear_table_sums_rightly_with_no_note(text, wanted):
    table = table_of(text)
    assert plain_sum(table) == (wanted, [])
    assert table.trust != "untrusted"


SOUND = {
    "a VAT return": "Box|Description|Amount\n1|VAT due on sales|5,200.00\n2|VAT due on imports|"
    "455.00\n3|Total VAT due|5,655.00\n4|VAT reclaimed|1,710.00\n5|Net VAT to pay|3,945.00\n"
    "6|Total value of sales|26,000.00\n7|Total value of purchases|8,550.00",
    "a total and an average": "Lot|Units|Price\nA|120|4.10\nB|310|5.20\nC|75|6.30\n"
    "Total / average|505|5.20",
    "hours, a rate and the pay": "Day|Hours\nMon|7.5\nTue|8.0\nWed|6.5\nTotal hours|22.0\n"
    "Rate|18.50\nTotal pay|407.00",
    "years stacked": "Line|Amount\n2023|\nTotal revenue|9,410\nWages|3,122\nRent|871\n2024|\n"
    "Total revenue|10,233\nWages|3,407\nRent|902",
}


@pytest.mark.parametrize("text", SOUND.values(), ids=SOUND)
def test_a_sound_table_is_not_untrusted(text):
    assert table_of(text).trust != "untrusted"


def test_a_sum_of_a_tax_return_says_what_the_return_subtracts():
    _, notes = plain_sum(table_of("\n".join(SOUND["a VAT return"].split("\n")[:6])))
    assert 'subtracts "VAT reclaimed"' in notes[0]


def test_the_revenue_that_opens_each_year_is_an_item():
    table = table_of(SOUND["years stacked"])
    assert [row.kind for row in table.rows if row.label == "Total revenue"] == ["item"] * 2


def test_a_sum_that_differs_from_the_printed_total_says_so():
    table = table_of("Item|Amount\nFees|812.40\nLess credit|95.15\nCopies|330.05\nTotal|1,047.30")
    total, notes = plain_sum(table)
    assert total == 1047.3 or "1,047.30" in notes[0]


def test_a_close_second_reading_names_its_rows_and_its_total():
    table = table_of("Item|Cost\nPegs|100\nPaint|200\nTotal station hire|950\nLabour|70")
    total, [note] = plain_sum(table)
    assert (total, '"Total station hire"' in note, "370" in note) == (1320, True, True)


def test_a_total_of_the_whole_list_outweighs_a_chance_subtotal():
    table = table_of(
        "Claim|Paid\nVan|11,400.00\nStorage|786.55\nAdjuster|2,650.00\nSolicitor|475.00\n"
        "Total loss, trailer|3,125.00\nPaid in period|18,436.55"
    )
    assert plain_sum(table)[0] == 18436.55


def test_a_type_that_nothing_proves_is_a_doubt():
    total, [note] = plain_sum(
        table_of("Ref|Type|Amount\nA|Sale|80.10\nB|Refund|12.45\nC|Sale|9.00")
    )
    assert (total, "76.65" in note) == (101.55, True)


def test_a_credit_column_keeps_its_sign():
    table = table_of(
        "Entry|Debit|Credit|Balance\nSale|120.50||120.50\nRefund||20.25|100.25\nSale|9.00||109.25\n"
        "Refund||4.10|105.15"
    )
    assert plain_sum(table, "credit") == (24.35, [])


def test_a_reason_states_the_true_sum_and_its_cell():
    table = table_of("Item|Amount\nA|5,200.00\nB|455.00\nC|800.00\nTotal|7,120.00")
    assert table.trust_reason.endswith("give 6,455.00")
    assert table.failures[0].target == (4, 1)


def test_products_along_the_rows_do_not_prove_a_column():
    table = table_of("Item|Qty|Price|Amount\nInk|3|4.15|12.45\nPad|7|2.30|16.10")
    assert (table.trust, table.columns[3].totalled) == ("trusted", False)


@pytest.mark.parametrize("formula", ["=B3+B4", "=SUM(B3:B4)"])
def test_a_formula_makes_a_round_row_a_total(formula):
    book, saved, cached = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (["Item", "Cost"], ["Works", formula], ["Roof", 100], ["Walls", 200], ["Fees", 50]):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(cached, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            target.writestr(name, content.replace(b"<v></v>", b"<v>300</v>"))
    [table] = tables_of(read("workbook", cached.getvalue()))
    assert plain_sum(table) == (350, [])
