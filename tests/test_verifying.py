from contextlib import closing

import pytest

from rnsr_query.answer.quotes import Unverified, locate
from rnsr_query.answer.verify import verify_answer
from rnsr_query.corpus.connect import connect
from rnsr_query.corpus.sql import SafeSql
from tests.conftest import shared_corpus
from tests.documents import markdown

FILES = {
    "signed.txt": "😀 The ﬁnal fee is\n  $1,250,000 for the “Works”. It is unlawful to stop."
    " Notice is ninety days. A balance of -370 is due. The term ends on the\fthird day of May.",
    "terms.txt": "4.1 Goods for personal-\ncare are not covered.\n4.2 Others are.",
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


@pytest.mark.parametrize(
    ("answer", "quotes", "sql"),
    [
        ("No, by clause 4.1", ["Goods for personal-care are not"], None),
        ("90 days", ["Notice is ninety days"], None),
        ("$1.25 million", ["fee is $1,250,000"], None),
        ("$8.7 billion in 2024", ["South | $8,738"], None),
        ("$10,315 million", [], TOTAL),
        ("About $10.3bn", [], TOTAL),
        ("Two areas", [], "SELECT count(*) FROM t_accounts_001"),
    ],
)
def test_supported_figures_verify(safe, answer, quotes, sql):
    assert verify_answer(safe, "And in 2024?", answer, quotes, sql, 5).status == "verified"


@pytest.mark.parametrize(
    ("answer", "quotes", "sql", "why"),
    [
        ("60 days", ["Notice is ninety days"], None, "states 60"),
        ("No, by clause 4.2", ["Goods for personal-care are not"], None, "states 4.2"),
        ("No", [{"doc": "draft", "text": "It is unlawful to halt"}], None, "at 'unlawful to halt'"),
        ("Sixty days", ["Notice is ninety days"], None, "states Sixty"),
        ("$1,250,001", ["fee is $1,250,000"], None, "in no quote"),
        ("$1,250,000 million", ["fee is $1,250,000"], None, "in no quote"),
        ("$1 million", ["fee is $1,250,000"], None, "in no quote"),
        ("£1,250,000", ["fee is $1,250,000"], None, "is in GBP"),
        ("$10,315 billion", [], TOTAL, "does not state"),
        ("$10,316 million", [], TOTAL, "does not state"),
        ("42", [], "SELECT 42", "reads no source"),
        ("42", [], "SELECT 42 FROM pages", "typed into it"),
        ("42", [], "SELECT 6 * 7 FROM pages WHERE page = 1", "typed into it"),
        ("42", [], "SELECT 42, count(*) FROM pages", "does not state"),
        ("42", [], "SELECT 42 + 0 * count(*) FROM pages", "42 is typed"),
        ("42", [], "SELECT x FROM (SELECT 42 AS x FROM pages)", "42 is typed"),
        ("$7,161", [], "SELECT min(sales) - max(sales) FROM t_accounts_001", "other sign"),
        ("Yes", [], None, "no evidence"),
    ],
)
def test_unsupported_answers_are_sent_back(safe, answer, quotes, sql, why):
    with pytest.raises(Unverified, match=why):
        verify_answer(safe, "How much?", answer, quotes, sql, 5)
