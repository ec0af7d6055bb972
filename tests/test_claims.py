"""Each claim of an answer is bound to one piece of evidence, and must agree with it."""

import pytest

from rnsr_query import open_corpus
from tests.claims import FOLDER, cases_in
from tests.conftest import shared_corpus

TURNOVER = [{"doc": "accounts_2025", "text": "Turnover | 8,642 | 7,905"}]
RENT = {"doc": "lease_signed", "text": "The rent is £4,250 per month"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with open_corpus(shared_corpus(tmp_path_factory, FOLDER / "drive")) as opened:
        yield opened


@pytest.mark.parametrize("case", cases_in(FOLDER / "answers.txt"), ids=lambda case: case.answer)
def test_right_answers_are_verified_and_wrong_ones_are_not(corpus, case):
    checked = corpus.verify(case.answer, case.quotes, case.sql, case.question)
    assert (checked.status == "verified") == case.is_right, checked.notes
    assert "SQL failed" not in str(checked.notes)


@pytest.mark.parametrize(
    ("answer", "quotes", "sql", "shown"),
    [
        ("The rent is £4,500.", [RENT], None, "the evidence has £4,250"),
        ("Turnover was €7.9m in 2025.", TURNOVER, None, "(Turnover, 2024); 2025 has 8,642"),
        ("Turnover was €8,642.", TURNOVER, None, "in EUR thousands"),
        ("Wages were €8.6m.", TURNOVER, None, '"Wages", which has (2,915)'),
        ("It may sublet.", ["sublet the premises"], None, "several documents"),
        ("It may.", [RENT | {"text": "sublet the premises"}], None, "'not sublet the premises'"),
        ("£3,900", ["The rent is £3,900"], None, "lease-signed.txt has '3.1 The rent is £4,250"),
        ("None.", [], "SELECT count(*) FROM invoices WHERE number = 'KP2041'", "have 'KP-2041'"),
    ],
)
def test_a_refusal_shows_what_the_evidence_says(corpus, answer, quotes, sql, shown):
    checked = corpus.verify(answer, quotes, sql)
    assert checked.status == "unverified" and shown in checked.notes[0]


def test_what_is_taken_from_the_question_is_said(corpus):
    sql = "SELECT 6000 - sum(total) FROM invoices"
    left = corpus.verify("£1,030.80 is left.", [], sql, "How much of £6,000 is left?")
    assert left.status == "verified" and "takes £6,000 from the question" in left.notes[-1]
    assert "6000 is typed" in corpus.verify("£1,030.80 is left.", [], sql).notes[0]
    sql = "SELECT sales FROM t_shops_001 WHERE shop = 'York'"
    undated = corpus.verify("York sold $121,950 in 2024.", [], sql, "And York, in 2024?")
    assert undated.status == "verified" and "2024 is not checked" in undated.notes[-1]


def test_a_doubt_that_the_model_insists_past_is_not_verified(corpus, repl):
    final = f"FINAL('Turnover was €7.9m in 2025', {TURNOVER})"
    first, second = repl(corpus.path, final, final).split("with this doubt")
    assert "rejected" in first and "Status" not in first
    assert "Status: unverified" in second and "accounts-2025.md, page 1" in second
    corrected = repl(corpus.path, final, final.replace("in 2025", "in 2024"))
    assert "Status: verified" in corrected
