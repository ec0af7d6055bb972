"""The rows behind a result, and the page that shows them."""

import io
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pypdfium2
import pytest

from rnsr_query import open_corpus
from tests.claims import FOLDER
from tests.conftest import shared_corpus

SHOPS = "t_shops_001"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with open_corpus(shared_corpus(tmp_path_factory, FOLDER / "drive")) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def shown(browser, corpus, answer):
    corpus.write_html(answer, "answer.html")
    page = browser.new_page(viewport={"width": 1000, "height": 400})
    page.goto(Path("answer.html").resolve().as_uri())
    return page


@pytest.mark.parametrize(
    ("sql", "amounts"),
    [
        (
            f"SELECT sum(sales) FROM (SELECT * FROM {SHOPS} ORDER BY sales LIMIT 2)",
            [61720, 88400],
        ),
        (
            f"WITH r(name, s) AS (SELECT region, sum(sales) FROM {SHOPS} GROUP BY 1)"
            " SELECT s FROM r ORDER BY s DESC LIMIT 1",
            [88400, 240115],
        ),
        (f"SELECT sum(iif(region = 'West', sales, 0)) FROM {SHOPS}", [61720]),
        (
            f"SELECT sum(s) FROM (SELECT sales AS s FROM {SHOPS} WHERE shop = 'York'"
            f" UNION ALL SELECT sales FROM {SHOPS} WHERE shop = 'Hove')",
            [88400, 121950],
        ),
        (
            f"SELECT sum(sales) OVER (ORDER BY _row) FROM {SHOPS} LIMIT 1 OFFSET 1",
            [121950, 182300],
        ),
        ("SELECT sum(total) FROM invoices WHERE issuer LIKE 'K%'", [1134, 2196]),
        ("SELECT sum(tax) FROM trade_documents WHERE date > '2025-04-01'", [189, 273.2]),
        ("SELECT sum(amount) FROM invoice_lines WHERE number = 'KP-2077'", [465, 480]),
        ("SELECT sum(amount) FROM trade_lines WHERE description = 'Chains'", [480, 1080]),
        ("SELECT sum(amount) FROM f_description_amount WHERE _doc_id = '50318'", [126, 1240]),
    ],
)
def test_a_receipt_lists_just_the_rows_behind_a_sum(corpus, sql, amounts):
    receipt = corpus.verify(f"{corpus.sql(sql).rows[0][0]:.2f}", [], sql).receipt
    assert sorted(line.amount for line in receipt.lines) == amounts
    assert sum(source.rows or 0 for source in receipt.sources) in (0, len(amounts))
    for line in receipt.lines:
        printed = corpus.page(line.doc_id, line.page)[line.char_start : line.char_end]
        assert float(printed[1:].replace(",", "")) == line.amount and printed in line.text


def test_a_statement_that_cannot_be_followed_says_so(corpus):
    answer = corpus.verify("£7,058.35", [], "SELECT sum(DISTINCT paid_out) FROM t_bank_001")
    assert answer.status == "verified" and "may not use every row listed" in answer.notes[-1]


def test_the_page_has_rows_units_and_quotes_on_screen_and_in_print(corpus, browser):
    quotes = [
        {"doc": "lease_signed", "text": text}
        for text in ("The term is five years", "The floor area is 340 square metres")
    ]
    sql = "SELECT sum(value), max(nullif(1, 1)) FROM facts WHERE row_label = 'Turnover'"
    page = shown(browser, corpus, corpus.verify("€24.657 million", quotes, sql))
    assert page.locator("#rows tr").nth(1).locator("td").all_inner_texts() == [
        *("Turnover, 2025", "8,642", "EUR thousands", "| Turnover | 8,642 | 7,905 | 8,110 |"),
        *("accounts-2025.md", "1"),
    ]
    assert "in EUR thousands" in page.inner_text("#result") and "None" not in page.content()
    page.locator("#quotes a").last.click()
    target = page.locator("mark:target")
    assert target.inner_text() == quotes[1]["text"] and 0 < target.bounding_box()["y"] < 400
    sheets = pypdfium2.PdfDocument(io.BytesIO(page.pdf()))
    printed = " ".join(" ".join(s.get_textpage().get_text_range() for s in sheets).split())
    assert [printed.count(quote["text"]) for quote in quotes] == [2, 2] and "7,905" in printed


def test_the_page_has_figures_with_no_model_and_no_advice_to_one(corpus, browser):
    figures = shown(browser, corpus, corpus.ask("What was turnover?")).inner_text("#figures")
    assert "8,642" in figures and "EUR thousands" in figures
    wrong = corpus.verify("£900", ["increased from £500 to £1,250"])
    notes = shown(browser, corpus, wrong).inner_text("#notes")
    assert "leave it out" in wrong.notes[0] and "£1,250" in notes and "leave it out" not in notes


def test_a_saved_answers_page_has_todays_notes(corpus, rnsr):
    saved = asdict(corpus.verify("$694,485", [], f"SELECT sum(sales) FROM {SHOPS}"))
    Path("a.json").write_text(json.dumps(saved | {"notes": ["all is well"]}))
    assert rnsr("verify", "a.json", corpus.path, "--html", "a.html").exit_code == 0
    page = Path("a.html").read_text()
    assert "no check covers" in page and "all is well" not in page
