import pytest

from rnsr_query.values.currencies import currencies_in, currency_named
from rnsr_query.values.dates import read_date
from rnsr_query.values.dates_in_text import split_dates
from rnsr_query.values.figures_in_text import stated_figures
from rnsr_query.values.numbers import is_nil, read_figure
from rnsr_query.values.periods import is_period, periods_in
from rnsr_query.values.vocabulary import locale_data
from tests.locale_data import from_babel


def test_the_locale_data_is_babels():
    assert locale_data() == from_babel()


@pytest.mark.parametrize(
    "text",
    [
        "3 March 2024",
        "Mar 3, 2024",
        "3. März 2024",
        "3 de marzo de 2024",
        "3 marca 2024",
        "03.03.2024",
        "2024-03-03",
    ],
)
def test_cells_prose_names_and_layout_read_the_same_dates(text):
    assert read_date(text).iso("day first") == "2024-03-03" and is_period(text)
    assert [date.readings for date in split_dates(f"Paid on {text}, late")[0]] == [{(2024, 3, 3)}]
    assert "2024-03-03" in periods_in(f"minutes {text}")


@pytest.mark.parametrize(
    ("text", "unit", "scale"),
    [
        ("THB 1,200.50", "THB", 1),
        ("฿1,200.50", "THB", 1),
        ("€1,200.50 Mio", "EUR", 10**6),
        ("NT$1,200.50 bn", "TWD", 10**9),
    ],
)
def test_cells_and_prose_read_the_same_money(text, unit, scale):
    figure, (stated,) = read_figure(text), stated_figures(f"It cost {text} then")
    assert (figure.with_point.value, figure.unit, figure.scale) == (1200.5, unit, scale)
    assert (stated.printed, stated.kind, stated.scale) == (1200.5, unit, scale)


def test_a_code_that_is_also_a_word_needs_a_figure():
    assert currencies_in("ALL RIGHTS. TOP 10 in EUR, PEN 12.50 and (MAD)") == ["EUR", "PEN", "MAD"]
    assert list(map(currency_named, ["thb", "Sterling", "Swiss francs", "Pens"])) == [
        "THB",
        "GBP",
        "CHF",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("△2,450", -2450), ("▲ 75", -75), ("\u2011342.25", -342.25), ("$8,200.", 8200),
        ("$950.", 950), ("(1,200.50).", -1200.5),
        ("▲5.2%", None), ("75△", None), ("3.", None), ("1.2.", None), ("12.03.", None),
    ],
)  # fmt: skip
def test_triangles_hyphens_and_a_closing_full_stop(text, value):
    figure = read_figure(text)
    assert (figure and figure.with_point.value) == value


@pytest.mark.parametrize("text", ["..", "...", ". . .", "…", "\u2011"])
def test_dots_say_that_there_is_no_figure(text):
    assert is_nil(text)
