"""Our parsers on arbitrary input. `FUZZ=20000 pytest tests/test_fuzzing.py` searches further."""

import math
import os
import random
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.records.labelled.fields import find_fields
from rnsr_pipeline.records.profile import profile_of
from rnsr_pipeline.steps.table_rows import rows_of
from rnsr_pipeline.text.outline import build_outline
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import read_figure
from rnsr_query.values.periods import periods_in
from rnsr_query.verify.binding.bind import DOUBTED, bind
from rnsr_query.verify.claims.mentions import mentions_in
from rnsr_query.verify.evidence.prose import evidence_of_text
from tests.documents import Pdf, checked, markdown, read, tables_of

fuzzed = settings(max_examples=int(os.environ.get("FUZZ", 80)))
PIECES = [
    *"0159.,-−()%$€'/: ²٣１", "00", "000", "12", "31", "2024", "1,234", "1.234,5",
    "9" * 17, "CR", "m", "bn", "EUR", "May", "n/a", "—", "Total", "Subtotal", "Balance",
    "Qty", "Price", "Date", "VAT", "of which",
    "carried forward", "in millions", "Q1", "FY", "1e9",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
cells = st.one_of(texts, st.sampled_from(PIECES), st.integers(-50, 300).map(str))
grids = st.integers(1, 6).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=9)
)


@fuzzed
@given(st.one_of(texts, st.text(max_size=12)))
def test_any_text_is_a_finite_figure_a_real_date_or_neither(text):
    figure, day = read_figure(text), read_date(text)
    for reading in filter(None, (figure.with_point, figure.with_comma) if figure else ()):
        assert math.isfinite(reading.value) and any(map(str.isdigit, text))
    for iso in filter(None, (day.day_first, day.month_first) if day else ()):
        assert date.fromisoformat(iso)
    quoted = list(evidence_of_text(text, "printed"))
    assert all(bind(claim, quoted, (), False).agreement >= DOUBTED for claim in mentions_in(text))
    assert all(period[0] == "q" or int(period[:4]) >= 1900 for period in periods_in(text))


def assert_sound(document):
    tables, fields, sections = tables_of(document), find_fields(document), build_outline(document)
    profile_of(document, fields, "")
    for table, rows in zip(tables, rows_of(tables, fields, sections), strict=True):
        places = [(cell.row, cell.col) for cell in table.grid.cells]
        assert places == sorted(set(places))
        assert rows.item_rows <= len({row for row, _ in places})
        assert len({column.name for column in table.columns}) == len(table.columns)
        assert (table.trust == "untrusted") == bool(table.failures)
        for cell in table.grid.cells:
            assert 0 <= cell.char_start <= cell.char_end <= len(document.pages[cell.page - 1].text)


@fuzzed
@given(grids)
def test_any_grid_is_read_soundly_from_each_kind_of_text(rows):
    assert_sound(read("markdown", markdown(rows).encode()))
    assert_sound(
        read(
            "text",
            "\n".join("".join(f"{text:>24}" for text in row) for row in rows).encode("utf-8-sig"),
        )
    )
    with suppress(Unreadable):
        assert_sound(read("delimited", "\n".join(map(";".join, rows)).encode("utf-8-sig")))


@fuzzed
@given(grids, st.integers())
def test_any_page_of_cells_and_rules_is_read_soundly(rows, seed):
    rng, pdf = random.Random(seed), Pdf()
    for _ in range(rng.choice([1, 1, 2])):
        xs = sorted(rng.sample(range(60, 560, 45), 7))
        pdf.rows(100, rows, xs, left=rng.randint(0, 3), step=rng.choice([4, 11, 16, 40]))
        if rng.random() < 0.5:
            pdf.grid([x - 3 for x in xs], range(88, 300, rng.choice([11, 16, 32])))
        pdf.page()
    assert_sound(pdf.read())


@pytest.mark.parametrize("piece", ["word ", "1", "1,", ". ", "_"])
def test_no_pattern_backtracks_for_ever_on_a_long_heading(piece):
    headings = [f"Over {months} months {piece * 200} of age 19" for months in (6, 9)]
    table = checked([["Age", *headings], ["Dose", "1.5", "2.5"], ["Boost", "3.5", "4.5"]])
    assert table.grid.header_rows == 1
