import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents import checked, column


def rows(text):
    return [line.split("|") for line in text.strip().split("\n")]


# Each table, the kind of check that proves it, its items, and a misprint that must fail it.
PROVEN = {
    "nested subtotals": (
        "Item|2023\nCash|1,210\nStock|3,457\nTotal current|4,667\nLand|9,003\nPlant|812\n"
        "Total fixed|9,815\nTotal assets|14,482",
        "total",
        [1210, 3457, 9003, 812],
        ("3,457", "3,467"),
    ),
    "German": (
        "Posten|Betrag\nMiete|1.200,50\nStrom|99,90\nGesamtsumme|1.300,40",
        "total",
        [1200.5, 99.9],
        ("99,90", "89,90"),
    ),
    "French": (
        "Poste|Montant\nLoyer|1 200,50\nEau|99,90\nTotal TTC|1 300,40",
        "total",
        [1200.5, 99.9],
        ("99,90", "12,34"),
    ),
    "unlabelled": (
        "Item|Cost\nRent|1,217\nRates|345\n|1,562",
        "total",
        [1217, 345],
        ("345", "845"),
    ),
    "total first": (
        "Area|2023|2022\nTotal|5,731|4,129\nNorth|2,417|1,814\nSouth|3,314|2,315",
        "total",
        [1814, 2315],
        ("2,417", "2,917"),
    ),
    "difference": (
        "|2023\nRevenue|1,000\nCost of sales|600\nGross profit|400",
        "difference",
        [1000, 600],
        ("600", "700"),
    ),
    "roll-forward": (
        "|2023\nOpening balance|5,120\nAdditions|733\nLess disposals|210\nClosing balance|5,643",
        "roll_forward",
        [733, 210],
        ("733", "783"),
    ),
    "running balance": (
        "Entry|Out|In|Balance\nStart|||500.00\nRent|120.50||379.50\nSale||80.25|459.75\nFee|9.00||450.75",
        "running_balance",
        [500, 379.5, 459.75, 450.75],
        ("80.25", "30.25"),
    ),
    "row totals": (
        "Area|Q1|Q2|Total\nNorth|121|234|355\nSouth|417|132|549",
        "row_total",
        [355, 549],
        ("132", "182"),
    ),
    "net and tax": (
        "Invoice|Net|VAT|Gross\nA-1|120.45|24.09|144.54\nA-2|310.10|62.02|372.12",
        "row_total",
        [144.54, 372.12],
        ("62.02", "68.02"),
    ),
    "quantity x price": (
        "Item|Qty|Unit price|Amount\nSand|3|12.50|37.50\nLime|2|8.00|16.00",
        "product",
        [37.5, 16],
        ("37.50", "39.50"),
    ),
    "shares": (
        "Holder|Ownership\nAlpha|33.3%\nBeta|41.2%\nGamma|25.5%",
        "percentages",
        [33.3, 41.2, 25.5],
        ("41.2", "47.2"),
    ),
}


@pytest.mark.parametrize("name", PROVEN)
def test_arithmetic_proves_a_table_and_catches_a_misprint(name):
    text, kind, items, misprint = PROVEN[name]
    table = checked(rows(text))
    assert (table.trust, column(table)) == ("trusted", items)
    assert kind in {check.kind for check in table.checks}
    assert checked(rows(text.replace(*misprint))).trust == "untrusted"


def test_a_wrong_total_is_explained_and_still_left_out_of_the_items():
    table = checked(rows("Item|Amount\nRent|100.00\nRates|250.00\nTotal|999.00"))
    assert column(table) == [100, 250]
    assert table.trust_reason == (
        '"Total" under "Amount" is printed as 999.00, but the 2 rows above it give 350.00'
    )


@pytest.mark.parametrize("total", ["Total|2,023.57", "Total fees|9,000.00"])
def test_a_total_that_is_not_the_sum_of_all_its_rows_is_untrusted(total):
    table = checked(rows(f"Item|Amount\nSurvey|500.00\nRent|1,234.56\nRates|789.01\n{total}"))
    assert (table.trust, column(table)) == ("untrusted", [500, 1234.56, 789.01])


def test_a_table_without_redundancy_is_unchecked():
    table = checked(rows("Item|Amount\nRent|100\nRates|200\nRepairs|300"))
    assert (table.trust, column(table)) == ("unchecked", [100, 200, 300])


@pytest.mark.parametrize("amount", [45, 300, 950])
@pytest.mark.parametrize("totalled", [True, False])
def test_total_station_hire_is_an_item(amount, totalled):
    text = f"Item|Amount\nPegs|100\nPaint|200\nTotal station hire|{amount}\nLabour|70"
    table = checked(rows(text + f"\nTotal|{370 + amount}" * totalled))
    if totalled or amount != 300:  # with no later total, 100 + 200 = 300 is a subtotal
        assert column(table) == [100, 200, amount, 70]
    assert table.trust != "untrusted"


def test_tax_and_payments_after_the_subtotal_are_not_lines():
    text = "Item|Qty|Price|Amount\nSand|3|10.00|30.00\nLime|2|35.00|70.00\n||Subtotal|100.00\n"
    table = checked(
        rows(text + "||VAT 20%|20.00\n||Total|120.00\n||Paid|50.00\n||Balance due|70.00")
    )
    assert (table.trust, column(table), column(table, 2)) == ("trusted", [30, 70], [10, 35])


def test_tolerance_comes_from_printed_precision():
    def trust(terms, total):
        return checked([["Item", "Amount"], *(["Part", t] for t in terms), ["Total", total]]).trust

    assert trust(["1,000,001", "2,000,002"], "3,000,004") == "trusted"
    assert trust(["1,000,001", "2,000,002"], "3,000,005") == "untrusted"
    assert trust(["100.10", "200.20"], "300.32") == "untrusted"


def test_rates_and_averages_need_not_add_up():
    text = "Loan|Principal|Rate\nA|1,217|4.5%\nB|3,340|6.0%\nTotal|4,557|5.6%"
    assert checked(rows(text)).trust == "trusted"


def test_a_total_printed_below_the_table():
    lines = rows("Item|Amount\nRent|100.00\nRates|250.50")
    assert checked(lines, below="Total: $350.50").trust == "trusted"
    assert checked(lines, below="VAT: $70.10\n\nTotal due: $420.60").trust == "trusted"
    assert checked(lines, below="Total: $380.50").trust == "untrusted"


def test_a_header_in_the_body_fails_the_structure():
    table = checked(rows("Item|Amount\nRent|10\nItem|Amount\nRates|25"))
    assert "header is repeated" in table.trust_reason


@given(st.lists(st.integers(1, 10**7), min_size=2, max_size=25), st.integers(30, 10**6), st.data())
def test_any_list_of_amounts_sums_to_its_total_and_no_change_passes(cents, change, data):
    def table(amounts):
        lines = [["Goods", f"{amount / 100:,.2f}"] for amount in amounts]
        return checked([["Item", "Amount"], *lines, ["Total", f"{sum(cents) / 100:,.2f}"]])

    assert (table(cents).trust, column(table(cents))) == ("trusted", [c / 100 for c in cents])
    changed = list(cents)
    changed[data.draw(st.integers(0, len(cents) - 1))] += change
    # By chance, the first amount less the others may now be the total. A sum then says so.
    is_a_difference = abs(2 * changed[0] - sum(changed) - sum(cents)) <= len(cents)
    assert table(changed).trust == "untrusted" or (is_a_difference and table(changed).notes)


PRICED = "Item|Qty|Price|Amount\nSand|3|10.10|30.30\nLime|2|35.25|70.50\n"


@pytest.mark.parametrize(
    "foot",
    [
        "||Goods|100.80\n||Carriage|9.00\n||VAT|21.96\n||To pay|131.76",
        "||Shipping|9.00\n||CGST 9%|9.07\n||Total|118.87",
        "||TOTAL|100.80\n||Cash|120.00\n||Change|19.20",
    ],
)
def test_an_invoices_foot_holds_no_items(foot):
    table = checked(rows(PRICED + foot))
    assert (table.trust, column(table)) == ("trusted", [30.3, 70.5])


def test_averages_and_percentages_after_the_total_are_not_items():
    text = "Month|Sales|Units\nMay|1,217|31\nJune|3,340|45\nTotal|4,557|76"
    text += "\nAverage|2,278|38\nShare|61%|39%"
    assert column(checked(rows(text)), 1) == [1217, 3340]


def test_subtotals_in_an_outer_column():
    text = (
        "|£|£\nPlant||9,003\nStock|3,457|\nCash|1,210|\nCurrent assets||4,667\nNet assets||13,670"
    )
    table = checked(rows(text))
    assert (table.trust, column(table, 1), column(table, 2)) == ("trusted", [3457, 1210], [9003])


def test_a_group_of_one_row_has_its_subtotal():
    text = (
        "Client|Fee\nBeta|110.50\nBeta|299.50\nBeta Total|410.00\nAlpha|155.50\nAlpha Total|155.50"
    )
    table = checked(rows(text + "\nGrand Total|565.50"))
    assert (table.trust, column(table)) == ("trusted", [110.5, 299.5, 155.5])


CLAIM = "Date|Details|Amount\n14/03/2024|Train|86.40\n15/03/2024|Hotel|145.00\n"
GROUPS = "Row Labels|Sum\nNorth|750\nPaper|300\nToner|450\nSouth|375\nPaper|125\nPens|250"
OFFICE_TABLES = {
    "a total by another name": (CLAIM + "|Amount claimed|231.40", [86.4, 145]),
    "a settlement": (CLAIM + "|Total|231.40\n|Less advance|100.00\n|Owed|131.40", [86.4, 145]),
    "a float": (CLAIM + "Total||231.40\nFloat||300.00\nIn tin||68.60", [86.4, 145]),
    "a summary": (
        CLAIM + "|Total|231.40\nAnalysis||\n|Travel|200.15\n|Meals|31.25\n|Total|231.40",
        [86.4, 145],
    ),
    "a second group with no dates": (
        CLAIM + "|Subtotal|231.40\n|Court fee|35.10\n|Copies|12.25\n|Subtotal|47.35",
        [86.4, 145, 35.1, 12.25],
    ),
    "hours": ("Day|Hours\nMon|7.5\nTue|8\nWed|7\nThu|7.5\nHours worked|30", [7.5, 8, 7, 7.5]),
    "tax as a payment": (
        "Payment|Amount\nRent|1,460.50\nWages|3,045.60\nVAT|120.00\nTotal|4,626.10",
        [1460.5, 3045.6, 120],
    ),
    "tax at a rate": (
        "Item|Amount\nRent|460.50\nFuel|45.60\nVAT|101.22\nTotal|607.32",
        [460.5, 45.6],
    ),
    "a pivot table": (GROUPS, [300, 450, 125, 250]),
    "one with a grand total": (
        GROUPS + "\nWest|90\nInk|90\nGrand Total|1215",
        [300, 450, 125, 250, 90],
    ),
    "a total on top": (
        "Area|Fee\nAll areas|1,236.10\nA|460.50\nB|45.60\nC|730.00",
        [460.5, 45.6, 730],
    ),
}


@pytest.mark.parametrize(("text", "items"), OFFICE_TABLES.values(), ids=OFFICE_TABLES)
def test_the_items_of_everyday_tables(text, items):
    table = checked(rows(text))
    assert (table.trust, column(table)) == ("trusted", items)


def test_an_average_is_no_item_and_miles_are_no_scale():
    table = checked(rows("Rep|Miles\nA|110\nB|135\nC|102\nD|153\nTeam average|125"))
    assert (column(table), set(column(table, field="scale"))) == ([110, 135, 102, 153], {1})


def test_a_line_that_shares_the_date_above_is_an_item():
    text = "Date|Details|Amount\n14/03/2024|A|12\n15/03/2024|B|35\n|C|47\n16/03/2024|D|9"
    assert column(checked(rows(text + "\n17/03/2024|E|14"))) == [12, 35, 47, 9, 14]


def test_a_balance_may_start_again_under_a_heading():
    text = "Ref|Amount|Balance\nAsh||\nA|120.50|120.50\nB|340.00|460.50\nC|10.25|470.75\nElm||"
    assert checked(rows(text + "\nD|775.60|775.60\nE|4.15|779.75")).trust == "trusted"
