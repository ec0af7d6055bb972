import csv
import json
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from rnsr_query import Answer
from rnsr_query.verify.marking import is_right
from tests.conftest import RNSR, ROOT
from tests.documents import bill, scan
from tests.model_server import cell
from tests.test_answering import FALSE, GOOD, QUESTION


def test_a_sum_over_a_thousand_invoices_has_a_receipt_that_can_be_checked(rnsr, build, model):
    files = {
        f"invoice-{n}.csv": f"Item,Amount\nFee,{n}.25\nPost,1.10\nTotal,{n + 1}.35"
        for n in range(100, 1100)
    }
    corpus = build(files)
    model.script = [cell("FINAL('600,850.00', sql='SELECT SUM(amount) FROM f_invoice')")]
    saved = rnsr("query", corpus.path, "What do they add up to?", "--json").stdout
    sources = json.loads(saved)["receipt"]["sources"]
    assert len(sources) == 1000 and {
        (s["trust"], s["covered"], s["rows"], *s["pages"]) for s in sources
    } == {("trusted", True, 2, 1)}
    for old, new in [
        ("", ""),
        ("600,850.00", "600,850.01"),
        ("600850.0", "1.0"),
        ('"trusted"', '"unchecked"'),
        ("f_invoice", "t_invoice_100_001"),
    ]:
        Path("answer.json").write_text(saved.replace(old, new, 1))
        assert rnsr("verify", "answer.json", corpus.path).exit_code == bool(old)


def test_a_receipt_lists_what_was_read_and_its_doubts(build, model):
    model.otherwise = "| Item | Amount |\n|-|-|\n| Tolls | 5.00 |\n| Post | 7.00 |"
    files = {
        "a.pdf": bill(),
        "copy.pdf": bill() + b"\n",
        "bad.pdf": bill("390.85", 2),
        "scan.pdf": scan(),
    }
    corpus = build(files, vision_model="eyes")
    answer = corpus.verify("1,124.55", [], "SELECT SUM(amount) FROM f_item_amount")
    notes = "\n".join(answer.notes)
    for said in (
        "untrusted tables: t_bad_001",
        "second copies: t_copy_001",
        "pictures: scan.pdf",
        "read from: t_bad_001 (page 1), t_scan_001",
    ):
        assert said in notes
    narrow = corpus.verify(
        "110.25", [], "SELECT value FROM facts WHERE doc_id = 'a' AND row_label = 'Rent'"
    )
    assert [(s.table_name, s.covered) for s in narrow.receipt.sources] == [
        ("t_a_001", True)
    ] and narrow.notes == []


def test_a_quote_is_highlighted_and_a_moved_one_rejected(rnsr, matter_db, model):
    model.script = [GOOD]
    saved = json.loads(
        rnsr("query", matter_db, f"<b>{QUESTION}", "--json", "--html", "a.html").stdout
    )
    page = " ".join(Path("a.html").read_text().split())
    assert ">this agreement is limited to £750,000</mark>" in page and "<b>" not in page
    for shift in (0, 1):
        saved["citations"][0]["char_start"] += shift
        Path("answer.json").write_text(json.dumps(saved))
        assert rnsr("verify", "answer.json", matter_db).exit_code == shift


def test_a_run_is_shown_and_replayed_with_no_model(rnsr, build, model):
    corpus = build({"a.txt": "Liability under this agreement is limited to £750,000."})
    model.script = [
        cell("print(llm_query('Sum up: ' + doc['a']), len(doc['a']))"),
        "A cap",
        FALSE,
        GOOD,
    ]
    path = corpus.ask(QUESTION).trajectory
    shown = rnsr("trajectory", path).stdout
    assert shown.count("100 tokens in") == 4 and "A cap 54" in shown and "Rejected" in shown
    assert rnsr("replay", path, corpus.path).stdout == "No difference.\n"
    build({"a.txt": "Liability under this agreement is limited to £750,000 in all."})
    result = rnsr("replay", path, corpus.path)
    assert (
        result.exit_code == 1
        and 'cell 1, output: was "A cap 54' in result.stdout
        and len(model.requests) == 4
    )


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/model_written/*.jsonl")), ids=lambda path: path.stem
)
def test_the_model_written_runs_on_the_matter_replay(matter, path):
    assert matter.replay(path) == []


def test_questions_are_batched_retried_alone_and_resumed(rnsr, matter_db, model):
    questions = [f"=Limit {letter}?" for letter in "abcdefghi"]
    Path("q.csv").write_text(
        "My list\n\nQuestion;Expected\n"
        + "\n".join(f"{q};{750_000 + n // 8}" for n, q in enumerate(questions)),
        "utf-16",
    )
    seven = cell(
        "for q in range(1, 8): FINAL('£750,000', ['agreement is limited to £750,000'], q=q)"
    )
    command = (
        "answer-csv",
        "--corpus",
        matter_db,
        "--questions",
        "q.csv",
        "--output",
        "out",
        "--json",
    )
    model.script = [seven]
    assert rnsr(*command).exit_code == 1
    model.requests.clear()
    model.script = [GOOD, GOOD]
    summary = json.loads(rnsr(*command).stdout)
    assert [model.told(0), model.told(1)] == ["Question: =Limit h?", "Question: =Limit i?"]
    assert (summary["statuses"], summary["accuracy"]) == ({"verified": 9}, 0.8889)
    first = next(csv.DictReader(Path("out/answers.csv").read_text("utf-8-sig").splitlines()))
    assert first["question"] == "'=Limit a?" and "amendment-2.pdf, page 1" in first["citations"]
    assert rnsr(*command).exit_code == 0 and len(model.requests) == 2


def test_a_checkpoint_is_for_one_corpus(rnsr, drive, model):
    Path("q.csv").write_text("question\nWhat, in short, is it?")
    model.otherwise = cell("FINAL('A note', ['It is a short note'])")
    for text in ("It is a short note", "It is a short note", "It is a short note, changed"):
        (drive / "a.txt").write_text(text)
        rnsr("answer-csv", "--corpus", drive, "--questions", "q.csv", "--output", "out")
    assert [model.told(n) for n in range(len(model.requests))] == [
        "Question: What, in short, is it?"
    ] * 2


def test_an_assistant_reaches_the_tools_over_mcp(matter_db):
    async def use():
        async with Client(
            StdioServerParameters(command=RNSR, args=["mcp", str(matter_db)])
        ) as client:

            async def call(name, **arguments):
                return (await client.call_tool(name, arguments)).content[0].text

            assert "f_remittance" in await call("manifest")
            assert "amendment_1" in await call("outline", id="contract")
            assert "agreement_signed" in await call("route", question="the signed agreement")
            assert "dispute" in await call("search", query="timesheets")
            assert "45 days" in await call("read_page", doc="amendment_1")
            assert "285760.54" in await call(
                "sql", statement="SELECT SUM(amount_paid) FROM f_remittance"
            )
            assert "read-only" in await call("sql", statement="DELETE FROM pages")
            assert '"unverified"' in await call(
                "verify", answer="46 days", quotes=["from 30 days to 45 days"]
            )

    anyio.run(use)


def test_doctor_names_what_is_wrong(rnsr, model):
    model.script = ["ok"]
    assert rnsr("doctor").exit_code == 0
    Path("rnsr.toml").write_text("[corpora.case]\npaths = ['gone']")
    failed = {c["check"] for c in json.loads(rnsr("doctor", "--json").stdout) if not c["ok"]}
    assert failed == {"root_model", "corpus case"}


def test_a_ratio_of_picked_figures_rests_on_their_table_alone(build):
    corpus = build({"a.pdf": bill(), "bad.pdf": bill("390.85", 2)})
    sql = """
        SELECT avg(total / rent) FROM (
            SELECT max(CASE WHEN row_label = 'Total' AND doc_id = 'a' THEN value END) AS total,
                   max(value) FILTER (WHERE row_label = 'Rent' AND doc_id = 'a') AS rent
                   FROM facts)"""
    answer = corpus.verify("3.36", [], sql)
    assert (answer.status, [s.table_name for s in answer.receipt.sources]) == (
        "verified",
        ["t_a_001"],
    )


def test_a_question_that_hit_a_cap_is_asked_again_under_another(
    rnsr, matter_db, model, monkeypatch
):
    Path("q.csv").write_text("question\nLimit?")
    command = "answer-csv", "--corpus", matter_db, "--questions", "q.csv", "--output", "o", "--json"
    model.script, statuses = [cell("print(1)"), GOOD], []
    for turns in "112":
        monkeypatch.setenv("RNSR_MAX_TURNS", turns)
        statuses += json.loads(rnsr(*command).stdout)["statuses"]
    assert statuses == ["budget_exhausted", "budget_exhausted", "verified"]


@pytest.mark.parametrize(
    ("answer", "expected", "right"),
    [
        ("£1,577 million", "1577", True),
        ("£5.50", "-5.5", False),
        ("-£5.50", "5.5", False),
        ("A loss of £5.50", "(5.50)", True),
        ("£5.50", "$5.50", False),
        ("By 20 June 2025.", "20-Jun-25", True),
        ("By 20 June 2025.", "20/07/2025", False),
    ],
)
def test_marking(answer, expected, right):
    assert is_right(Answer(answer, "verified"), expected) == right
