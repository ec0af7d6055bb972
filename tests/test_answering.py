import json
import socket
import stat
from pathlib import Path

import pytest

from rnsr_query import load_settings
from rnsr_query.models import faults
from tests.model_server import cell, completion

QUESTION = "What is the limit of liability now?"
GOOD = cell("FINAL('£750,000', quotes=['this agreement is limited to £750,000'])")
FALSE = cell("FINAL('£900,000', quotes=['this agreement is limited to £900,000'])")


@pytest.mark.parametrize("sandbox", ["auto", "monty"])
def test_cells_run_and_the_answer_comes_with_its_citation(
    rnsr, matter, model, monkeypatch, sandbox
):
    monkeypatch.setenv("RNSR_SANDBOX", sandbox)
    model.script = [cell("print(doc['amendment_2'])"), GOOD]
    result = rnsr("query", matter.path, QUESTION, "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["status"], answer["answer"]) == (0, "verified", "£750,000")
    (citation,) = answer["citations"]
    page = matter.sql("SELECT text FROM pages WHERE doc_id = 'amendment_2'").rows[0][0]
    assert (citation["path"], citation["page"]) == ("contract/amendment-2.pdf", 1)
    assert page[citation["char_start"] : citation["char_end"]] == citation["quote"]
    assert "f_remittance" in model.requests[0]["messages"][0]["content"]
    assert "Amendment No. 2" in model.told(1)
    assert answer["usage"] == {
        "calls": 2,
        "input_tokens": 200,
        "output_tokens": 20,
        "sub_calls": 0,
        "dollars": None,
    }
    trajectory = Path(answer["trajectory"])
    assert stat.S_IMODE(trajectory.stat().st_mode) == 0o600
    assert "amendment_2" in trajectory.read_text() and "sk-test" not in trajectory.read_text()


def test_a_sum_is_run_again(matter, model):
    sql = "SELECT SUM(amount_paid) FROM f_remittance"
    model.script = [
        cell(f"total = db.execute({sql!r}).fetchone()[0]\nFINAL(f'£{{total:,.2f}}', sql={sql!r})")
    ]
    answer = matter.ask("How much was paid?")
    assert (answer.status, answer.answer, answer.receipt.rows) == (
        "verified",
        "£285,760.54",
        [(285760.54,)],
    )


def test_a_false_quote_goes_back_with_the_reason(matter, model):
    model.script = [FALSE, GOOD]
    assert matter.ask(QUESTION).status == "verified"
    assert "is not in any document" in model.told(1)


def test_the_third_false_quote_ends_the_run(rnsr, matter_db, model):
    model.script = [FALSE] * 3 + [GOOD]
    result = rnsr("query", matter_db, QUESTION)
    assert (result.exit_code, len(model.requests)) == (1, 3)
    assert "Status: unverified" in result.stdout


def test_not_found_says_what_was_searched_and_what_is_unread(build, model):
    model.script = [cell("search('insurer', rung=2)\nFINAL(None)")]
    answer = build({"a.txt": "A note", "broken.pdf": "?"}).ask("Who is the insurer?")
    assert answer.status == "not_found"
    assert answer.searched == ["'insurer'"]
    assert "insurer" in answer.notes[0] and "broken.pdf" in answer.notes[1]
    assert "broken.pdf: not a PDF" in model.requests[0]["messages"][0]["content"]


def test_bad_replies_are_survived(matter, model):
    no_usage = completion(GOOD) | {"usage": None}
    model.script = [
        429,
        "It is £1.",
        completion(None),
        completion("```python\npri", "length"),
        cell("1/0"),
        no_usage,
    ]
    assert matter.ask(QUESTION).status == "verified"
    assert (
        "fenced" in model.told(2) and "cut off" in model.told(4) and "ZeroDivision" in model.told(5)
    )


def test_a_run_that_goes_nowhere_ends(matter, model):
    model.script = [cell(f"print({n})") for n in range(9)]
    assert matter.ask(QUESTION, settings=load_settings(max_turns=3)).status == "budget_exhausted"
    model.script = ["Hmm."] * 9
    assert "without code" in matter.ask(QUESTION).notes[0]
    assert len(model.requests) == 3 + 4
    model.script = [cell("print(1)")] * 9
    assert "repeating" in matter.ask(QUESTION).notes[0]


@pytest.mark.parametrize("step", [401, {"not": "a completion"}, "unreachable"])
def test_a_failing_model_gets_one_line(rnsr, matter_db, model, monkeypatch, step):
    model.otherwise = step
    monkeypatch.setattr(faults, "FIRST_PAUSE", 0.001)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        if step == "unreachable":
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        result = rnsr("query", matter_db, QUESTION)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert (
        "the model scripted at http://127.0.0.1" in result.stderr and "sk-test" not in result.stderr
    )


def test_without_a_model_there_is_evidence(rnsr, matter_db):
    result = rnsr("query", matter_db, "What was the amount paid for invoice HP-1003?", "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["status"], answer["answer"]) == (0, "evidence_only", None)
    assert any("HP-1003" in citation["quote"] for citation in answer["citations"])
    assert answer["facts"][0]["value"] == 27505.80
    assert "RNSR_ROOT_MODEL" in answer["notes"][0]
