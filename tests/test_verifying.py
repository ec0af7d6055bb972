from contextlib import closing

import pytest

from rnsr_query.format.connect import connect
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.answer import verify_answer
from rnsr_query.verify.quotes import Unverified, locate
from tests.conftest import shared_corpus
from tests.documents import markdown

FILES = {
    "signed.txt": "😀 The ﬁnal fee is\n  $1,250,000 for the “Works”. It is unlawful to stop."
    " Notice is ninety days. A balance of -370 is due. The term ends on the\fthird day of May.",
    "terms.txt": "4.1 Goods for personal-\ncare are not covered.\n4.2 Others are.",
    "letter 2025-05-30.txt": "We dispute HP-1022. Pay A$90,000 by 20 June 2025, or $2.5 million"
    " after two years. Sales grew 22.1%, and the margin fell by 25 basis points."
    " Costs are $850-950 million.",
    "draft.txt": "It is unlawful to stop. Nothing else is agreed.",
    "accounts.md": markdown(
        [["Area", "Sales"], ["North", "$1,577"], ["South", "$8,738"]], "In millions"
    ),
}


@pytest.fixture(scope="module")
def safe(tmp_path_factory):
    with closing(connect(shared_corpus(tmp_path_factory, FILES))) as db:
        yield SafeSql(db)


def test_spacing_ligatures_and_quotation_marks_may_differ(safe):
    (citation,) = locate(safe.db, 'The final fee is $1,250,000 for the "Works"')
    assert (citation.path, citation.page, citation.char_start) == ("signed.txt", 1, 2)
    assert citation.quote == FILES["signed.txt"][2 : citation.char_end]


def test_a_quote_may_run_over_a_page(safe):
    citations = locate(safe.db, "term ends on the third day")
    assert [(c.page, c.quote) for c in citations] == [(1, "term ends on the"), (2, "third day")]


@pytest.mark.parametrize(
    "quote",
    [
        "the final fee is",
        "The final fee is $1,250",
        "250,000 for the",
        "370 is due",
        {"doc": "signed", "text": "lawful to stop"},
        "The final fee ... for the",
        {"doc": "draft", "text": "Notice is ninety days"},
        {"doc": "missing", "text": "Notice is ninety days"},
        "",
        "The",
        7,
    ],
)
def test_nothing_looser_verifies(safe, quote):
    with pytest.raises(Unverified):
        locate(safe.db, quote)


def test_shared_words_must_be_pinned(safe):
    with pytest.raises(Unverified, match=r"several documents \(draft, signed\)"):
        locate(safe.db, "It is unlawful to stop")
    assert (
        locate(safe.db, {"doc": "draft.txt", "text": "It is unlawful to stop"})[0].doc_id == "draft"
    )


TOTAL = "SELECT SUM(sales) FROM t_accounts_001"
SHARE = "SELECT min(sales) / max(sales) FROM t_accounts_001"
PAY = ["Pay A$90,000 by 20 June 2025, or $2.5 million after two years"]
GREW = ["Sales grew 22.1%, and the margin fell by 25 basis points"]


@pytest.mark.parametrize(
    ("answer", "quotes", "sql"),
    [
        ("No, by clause 4.1", ["Goods for personal-care are not"], None),
        ("90 days", ["Notice is ninety days"], None),
        ("$1.25 million", ["fee is $1,250,000"], None),
        ("$8.7 billion in 2024", ["South | $8,738"], None),
        ("$10,315 million", [], TOTAL),
        ("About $10.3bn", [], TOTAL),
        ("By 2025-06-20, that is 20/06/2025, in June 2025, on the 20th", PAY, None),
        ("The letter of 30 May 2025 asks for AUD 90,000", PAY, None),
        ("Two and a half million dollars, after 24 months", PAY, None),
        ("22%, and 0.25 percentage points", GREW, None),
        ("18%", [], SHARE),
        ("(1) $2.5 million, in Q2 FY25, by the 10-K", ["or $2.5 million"], None),
        ("$0.5 million", PAY, "SELECT 2.5 / 5 FROM pages WHERE doc_id = 'letter_2025_05_30'"),
        ("From $0.85-0.95 billion, in 2024/25", ["Costs are $850-950 million", *PAY], None),
        ("Two areas", [], "SELECT count(*) FROM t_accounts_001"),
    ],
)
def test_supported_figures_verify(safe, answer, quotes, sql):
    assert verify_answer(safe, "And in 2024?", answer, quotes, sql, 5).status == "verified"


@pytest.mark.parametrize(
    ("answer", "quotes", "sql", "why"),
    [
        ("60 days", ["Notice is ninety days"], None, "states 60"),
        ("No, by clause 4.2", ["Goods for personal-care are not"], None, "states clause 4.2"),
        ("No", [{"doc": "draft", "text": "It is unlawful to halt"}], None, "at 'unlawful to halt'"),
        ("Sixty days", ["Notice is ninety days"], None, "states Sixty"),
        ("$1,250,001", ["fee is $1,250,000"], None, "in no quote"),
        ("$1,250,000 million", ["fee is $1,250,000"], None, "does not have the scale"),
        ("$1 million", ["fee is $1,250,000"], None, "in no quote"),
        ("£1,250,000", ["fee is $1,250,000"], None, "is in GBP"),
        ("$10,315 billion", [], TOTAL, "does not state"),
        ("$10,316 million", [], TOTAL, "does not state"),
        ("42", [], "SELECT 42", "reads no source"),
        ("42", [], "SELECT 42 FROM pages", "typed into it"),
        ("42", [], "SELECT 6 * 7 FROM pages WHERE page = 1", "typed into it"),
        ("42", [], "SELECT 42, count(*) FROM pages", "does not state"),
        ("42", [], "SELECT 42 + 0 * count(*) FROM pages", "is typed"),
        ("42", [], "SELECT x FROM (SELECT 42 AS x FROM pages)", "typed into it"),
        ("$7,161 million", [], "SELECT min(sales) - max(sales) FROM t_accounts_001", "other sign"),
        ("20 July 2025", PAY, None, "states 20 July 2025"),
        ("2025-05-20", PAY, None, "states 2025-05-20"),
        ("30 days", PAY, None, "states 30 days"),
        ("One year", PAY, None, "states One year"),
        ("Two months", PAY, None, "states Two months"),
        ("US$90,000", PAY, None, "in USD, and its evidence in AUD"),
        ("$2.5", PAY, None, "lacks the scale"),
        ("£1,022", ["We dispute HP-1022"], None, "in no quote"),
        ("4 invoices", ["We dispute HP-1022"], None, "in no quote"),
        ("0.221%", GREW, None, "scale of its evidence: 22.1%"),
        ("25%", GREW, None, "scale of its evidence: 25 basis points"),
        ("0.18%", [], SHARE, "does not state"),
        ("10,315 million euros", [], TOTAL, "is in EUR"),
        ("$10,315", [], TOTAL, "lacks the scale"),
        ("370 is due", ["A balance of -370 is due"], None, "other sign"),
        ("$0", [], "SELECT coalesce(sum(sales), 0) FROM t_accounts_001 WHERE area = 'N'", "no row"),
        ("$0", [], "SELECT total(sales) FROM t_accounts_001 WHERE area = 'N'", "no row"),
        ("0", [], 'SELECT count(*) FROM t_accounts_001 WHERE "Region" = 1', "no such column"),
        ("Yes", [], None, "no evidence"),
    ],
)
def test_unsupported_answers_are_sent_back(safe, answer, quotes, sql, why):
    with pytest.raises(Unverified, match=why):
        verify_answer(safe, "How much?", answer, quotes, sql, 5)
