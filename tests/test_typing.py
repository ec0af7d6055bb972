from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnsr_query.format.names import column_name, unique_names
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import Number, read_figure
from tests.documents import Pdf, checked, column, markdown


def typed(texts, heading="Amount", above=""):
    return checked(
        [["Item", heading], *([f"Line {chr(65 + n)}", t] for n, t in enumerate(texts))], above
    )


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["$1,250.00", "(370)", "$(5.10)", "-$2", "−3"], [1250, -370, -5.1, -2, -3]),
        (["1.234,56", "12,00-", "1.000"], [1234.56, -12, 1000]),
        (["1 234,56 €", "1\u202f000,00 €"], [1234.56, 1000]),
        (["CHF 1'234.56", "CHF 20.-"], [1234.56, 20]),
        (["₹12,34,567.89", "1,00,000"], [1234567.89, 100000]),
        (["100.00 DR", "40.00 CR"], [100, -40]),
        (["100.00", "40.00 DR"], [100, -40]),
        (["12.5%", "(3)%", "—"], [12.5, -3, 0]),
        (["1,200", "3,400"], [1200, 3400]),
        (["１２５０．５０", "Rs. 1,25,000/-"], [1250.5, 125000]),
        (["1,200*", "n/a", "15"], [1200, None, 15]),
    ],
)
def test_figures_as_people_print_them(texts, values):
    assert column(typed(texts)) == values


@pytest.mark.parametrize(
    ("texts", "above", "why"),
    [
        (["1.234", "2.500"], "", "could mark thousands or decimals"),
        (["1,234", "2,500"], "Die Rechnung für das Jahr und die Summe der Posten", "could mark"),
        (["1,234.56", "1.234,56"], "", "mixes"),
        (["007", "120"], "", "identifiers"),
    ],
)
def test_doubtful_columns_stay_text_and_say_why(texts, above, why):
    table = typed(texts, above=above)
    assert table.columns[1].type == "text"
    assert why in table.columns[1].rule
    assert column(table) == [None, None]


def test_the_document_or_the_total_settles_a_separator():
    assert column(typed(["1.234", "2.500"], above="Anzahlung 99,50 €")) == [1234, 2500]
    assert column(typed(["1.234", "2.500"], above="A fee of $99.50")) == [1.234, 2.5]
    table = checked([["Item", "Amount"], ["Rent", "1.234"], ["Rates", "500"], ["Total", "1.734"]])
    assert (column(table), table.trust) == ([1234, 500], "trusted")


def test_day_and_month_order():
    def dates(texts, above=""):
        return column(typed(texts, "Due", above), field="date")

    assert dates(["01/02/2024", "25/02/2024"]) == ["2024-02-01", "2024-02-25"]
    assert dates(["01/02/2024", "02/25/2024"]) == ["2024-01-02", "2024-02-25"]
    assert dates(["01/02/2024", "03/04/2024"], "Issued 31/01/2024") == ["2024-02-01", "2024-04-03"]
    assert dates(["3 März 2024", "Sept. 5, 2024", "1-Jan-24"]) == [
        "2024-03-03",
        "2024-09-05",
        "2024-01-01",
    ]
    assert column(typed(["45316", "45335"], "Date"), field="date") == ["2024-01-25", "2024-02-13"]
    assert "day or the month" in typed(["01/02/2024", "03/04/2024"], "Due").columns[1].rule


def test_scale_and_currency_are_recorded_and_not_applied():
    rows = [["", "2023"], ["Revenue", "$ 1,200"], ["Costs", "700"], ["Earnings per share", "1.25"]]
    table = checked(rows, "(In millions, except per share amounts)")
    assert column(table) == [1200, 700, 1.25]
    assert column(table, field="scale") == [10**6, 10**6, 1]
    assert column(table, field="unit") == ["USD"] * 3


def test_a_stray_note_with_a_figure_makes_the_table_untrusted():
    table = typed(["100.00", "about 50", "20.00", "5.00", "7.00"])
    assert (table.trust, column(table)) == ("untrusted", [100, None, 20, 5, 7])
    assert "about 50" in table.trust_reason


def test_column_names_are_plain_sql():
    headings = ["2023", "Order", "% of total", "Größe", "Amount", "Amount"]
    names = ["y2023", "order_", "pct_of_total", "grosse", "amount", "amount_2"]
    assert unique_names(map(column_name, headings)) == names


@given(
    st.integers(-(10**12), 10**12),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["-{}", "({})", "{}-"]),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
)
def test_any_amount_is_read_back(cents, marks, negative, money):
    digits = f"{abs(cents) // 100:,}".replace(",", marks[0]) + f"{marks[1]}{abs(cents) % 100:02}"
    text = money.format(negative.format(digits) if cents < 0 else digits)
    assert read_figure(text).reading(marks[1]) == Number(cents / 100, 2)


@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%d/%m/%y"]),
)
def test_any_date_is_read_back(day, form):
    assert read_date(day.strftime(form)).iso("day first") == day.isoformat()


@given(st.lists(st.text("0123456789.,-()$%/ €CRa", max_size=12), min_size=1, max_size=6))
def test_any_cells_give_a_table(texts):
    assert typed(texts).trust in ("trusted", "unchecked", "untrusted")


def test_columns_of_pounds_and_pence_are_one_figure(build):
    rows = [
        ["Item", "£", "p"],
        ["Rent", "120", "50"],
        ["Post", "", "75"],
        ["Fuel", "113", "5"],
        ["Total", "234", "30"],
    ]
    corpus = build(
        {"a.pdf": Pdf().rows(100, rows).bytes(), "b.csv": "\n".join(map(",".join, rows))}
    )
    assert (
        corpus.sql(
            "SELECT SUM(value), min(trust) FROM facts WHERE kind = 'item' GROUP BY doc_id"
        ).rows
        == [(234.3, "trusted")] * 2
    )
    assert not any(corpus.check().values())


@pytest.mark.parametrize("kind", ["csv", "md", "pdf"])
@pytest.mark.parametrize(
    "bands",
    ["Current|30 days|60 days", "0-30|31-60|61+", "30|60|90", "31/01/2024|29/02/2024|31/03/2024"],
)
def test_headings_that_look_like_figures(build, kind, bands):
    text = f"Client|{bands}|Total\nAsh|100|0|55|155\nElm|0|230|12|242\nTotal|100|230|67|397"
    rows = [line.split("|") for line in text.split("\n")]
    pdf = Pdf().rows(100, rows, (60, 240, 330, 420, 510)).bytes()
    saved = {"csv": text.replace("|", ","), "md": markdown(rows), "pdf": pdf}[kind]
    found = build({f"a.{kind}": saved}).sql("SELECT * FROM t_a_001").rows
    assert [row[:3] for row in found] == [("Ash", 100, 0), ("Elm", 0, 230)]


@pytest.mark.parametrize("label", ["Record count", "Total records"])
def test_a_count_of_the_records_is_not_one(label):
    table = checked([["Item", "Amount"], ["Rent", "5.10"], ["Fuel", "7.00"], [label, "2"]])
    assert (column(table), table.trust) == ([5.1, 7], "unchecked")
