"""A figure is told from those that look like it: another year's, row's, party's or unit's."""

import pytest

from rnsr_query import open_corpus
from tests.claims import FOLDER, cases_in
from tests.conftest import shared_corpus

CASES = list(cases_in(FOLDER / "lookalikes.txt"))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with open_corpus(shared_corpus(tmp_path_factory, FOLDER / "lookalikes")) as opened:
        yield opened


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.answer)
def test_a_figure_is_not_taken_for_its_lookalike(corpus, case):
    checked = corpus.verify(case.answer, case.quotes, case.sql, case.question)
    assert (checked.status == "verified") == case.is_right, checked.notes
    assert case.is_right or checked.notes[0].startswith("the answer")
