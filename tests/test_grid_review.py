"""A grid goes out as a workbook or a page, and a person's edits come back."""

import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tests.agreements import order_form
from tests.test_grids import FORM, cells

FORMULA = '=HYPERLINK("x") <b>Ltd</b>'


@pytest.fixture
def corpus(build):
    files = {
        "a.txt": order_form(more="Agent: Ketholm"),
        "b.txt": "😀 Filed late.\n\n" + order_form(FORMULA, more="Fee: $900.00\n</script>"),
        "c.txt": "No order was placed.",
    }
    corpus = build(files)
    corpus.extract("orders", FORM)
    corpus.export("grid.xlsx", "g_orders")
    return corpus


def edit(**values):
    book = openpyxl.load_workbook("grid.xlsx")
    for address, value in values.items():
        book["grid"][address] = value
    book.save("grid.xlsx")


def test_the_workbook_has_typed_values_quotes_and_marks(corpus):
    book = openpyxl.load_workbook("grid.xlsx")
    header, first, second, _ = book["grid"].rows
    assert [c.value for c in header] == [
        "path",
        "buyer",
        "fee",
        "fee__unit",
        "begins",
        "renews",
        "checked",
    ]
    assert [c.value for c in first][2:6] == [1200.5, "USD", datetime(2021, 3, 4), True]
    assert first[2].comment.text == "Found by its label.\n\nPage 1: Fee: $1,200.50"
    assert (second[1].value, second[1].data_type) == (FORMULA, "s")
    assert second[2].value is None and second[2].fill.fgColor.rgb != first[2].fill.fgColor.rgb
    quotes = [row[6] for row in book["quotes"].values if row[:2] == ("b.txt", "fee")]
    assert quotes == ["Fee: $1,200.50", "Fee: $900.00"]


def test_edits_come_back_and_survive_an_ingest_and_older_examples(corpus, build, rnsr):
    Path("examples.csv").write_text("path,buyer\na.txt,Larkden Foods Corp.")
    corpus.extract("orders", examples="examples.csv")
    edit(B2="Ketholm", E2=None, C3=900, D3="usd", G4="x")
    assert "7 cells taken" in rnsr("extract", "--import", "grid.xlsx").stderr
    corpus = build({"d.txt": order_form("Orrden LLC")})
    corpus.extract("orders", examples="examples.csv")
    assert cells(corpus, "buyer", "value, quote")["a.txt"] == ("Ketholm", "Agent: Ketholm")
    assert cells(corpus, "fee", "value, unit, read_by")["b.txt"] == (900, "USD", "person")
    assert cells(corpus, "begins")["a.txt"] == (None, "not_stated", "person")
    assert cells(corpus, "renews")["c.txt"] == (None, "not_stated", "person")


def test_a_bad_edit_is_named_and_nothing_is_taken(corpus, rnsr):
    edit(B2="Ketholm", E3="soon")
    assert "b.txt, begins: 'soon' is not a date" in rnsr("extract", "--import", "grid.xlsx").stderr
    assert cells(corpus, "buyer", "read_by")["a.txt"] == ("label",)
    Path("other.xlsx").write_text("path,buyer")
    assert "is not a grid's workbook" in rnsr("extract", "--import", "other.xlsx").stderr


def test_an_edit_to_a_file_that_has_since_changed_holds_if_its_value_is_still_there(corpus, build):
    edit(B2="Ketholm", C2="$3,300")
    corpus = build({"a.txt": order_form("Orrden LLC", more="Agent: Ketholm")})
    corpus.import_edits("grid.xlsx")
    assert cells(corpus, "buyer")["a.txt"] == ("Ketholm", "found", "person")
    assert cells(corpus, "fee")["a.txt"] == (None, "unsure", "person")


def test_an_edit_is_undone_from_its_own_workbook_and_not_from_a_copy(corpus):
    shutil.copy("grid.xlsx", "copy.xlsx")
    edit(C2=9999)
    corpus.import_edits("grid.xlsx")
    assert "stays in fee of a.txt" in "".join(corpus.import_edits("copy.xlsx").notes)
    assert cells(corpus, "fee", "value")["a.txt"] == (9999,)
    edit(C2=1200.5)
    corpus.import_edits("grid.xlsx")
    assert cells(corpus, "fee", "value")["a.txt"] == (1200.5,)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_saving_in_a_spreadsheet_is_no_edit(corpus, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", "xlsx", "--outdir", "saved", "grid.xlsx"]
    subprocess.run(command, check=True, capture_output=True)
    assert corpus.import_edits("saved/grid.xlsx").notes == ["0 cells taken from grid.xlsx"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_click_on_a_cell_shows_its_place(corpus, tmp_path):
    from playwright.sync_api import sync_playwright

    corpus.export("grid.html", "g_orders")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((tmp_path / "grid.html").as_uri())
        page.get_by_role("cell", name="conflicting").click()
        assert page.locator("mark").all_inner_texts() == ["Fee: $1,200.50", "Fee: $900.00"]
        page.get_by_role("cell", name=FORMULA).click()
        assert page.locator("mark").inner_text() == f"Buyer: {FORMULA}"
        assert "</script>" in page.locator("pre").inner_text() and not page.locator("b").count()
        page.get_by_role("checkbox").check()
        assert page.locator("tbody th:visible").all_inner_texts() == ["b.txt", "c.txt"]
