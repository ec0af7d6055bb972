"""What users stored with a release opens whole in every later one. See releases/README.md."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from rnsr_pipeline import ingest_corpus
from tests.conftest import ROOT, files_holding, isolate
from tests.model_server import ModelServer
from tests.releases.write import annotation, reply

CORPUS = Path("data/corpora/case/corpus.db")
# Each annotated relation's column, what names its rows, and its rows of fuel and other rows.
ANNOTATED = {
    "f_invoice": ("cost", "description", "Diesel Diesel", "Paper Pens Stamps Toner"),
    "t_budget_001": ("cost", "line", "Diesel", "Repairs Wages"),
    "chunks": (
        "topic",
        "doc_id",
        "budget invoice_1 invoice_2 letter",
        "bill invoice_3 letter signature",
    ),
    "documents": (
        "theme",
        "doc_id",
        "budget invoice_1 invoice_2 letter",
        "bill invoice_3 signature",
    ),
}


@pytest.fixture(
    scope="module", params=sorted(ROOT.glob("tests/releases/format-*")), ids=lambda path: path.name
)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def ingested(release, tmp_path_factory):
    """A copy of the home after a new ingest, and the models that the ingest called."""
    home = shutil.copytree(release, tmp_path_factory.mktemp("ingested"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch, ModelServer() as model:
        isolate(patch, home)
        patch.setenv("OPENAI_BASE_URL", model.url)
        model.otherwise = reply
        ingest_corpus("case")
    return home, [request["model"] for request in model.requests]


@pytest.fixture
def old_home(release, model, tmp_path):
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    model.otherwise = reply


@pytest.fixture(params=["as stored", "ingested again", "read-only"])
def home(request, release, model, tmp_path):
    source = request.getfixturevalue("ingested")[0] if "ingested" in request.param else release
    shutil.copytree(source, tmp_path, dirs_exist_ok=True)
    model.otherwise = reply
    if request.param == "read-only":
        CORPUS.chmod(0o400)
    yield
    if request.param == "read-only":
        assert CORPUS.read_bytes() == (release / CORPUS).read_bytes()


@pytest.fixture
def run(rnsr):
    """What a command printed, which must succeed."""

    def run(*arguments):
        result = rnsr(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def sql(run):
    def sql(statement):
        return [list(row.values()) for row in json.loads(run("sql", "case", statement, "--json"))]

    return sql


def judged(sql, relation, column, label):
    names = sql(f"SELECT {ANNOTATED[relation][1]} FROM {relation} WHERE {column} = '{label}'")
    return " ".join(sorted(name for (name,) in names))


def test_annotations_keep_their_values(home, sql):
    for relation, (column, _, fuel, other) in ANNOTATED.items():
        assert judged(sql, relation, column, "fuel") == fuel
        assert judged(sql, relation, column, "other") == other
        assert sql(f"SELECT count(*) FROM {relation} WHERE {column} IS NULL") == [[0]]
    assert sql("SELECT family, tables FROM families") == [["f_invoice", 3]]


def test_annotations_are_not_paid_for_again(home, repl, model):
    shown = repl("case", *(annotation(name, about[0]) for name, about in ANNOTATED.items()))
    assert shown.count("'failed': 0") == len(ANNOTATED), shown
    assert model.requests == []


def test_only_the_query_is_embedded(home, run, model):
    hits = json.loads(run("search", "case", "quit", "--rung", 4, "--json"))
    assert (hits[0]["path"], hits[0]["rung"]) == ("letter.txt", 4)
    assert [request["input"] for request in model.requests] == [["quit"]]


def test_reviews_stand(home, run, sql):
    assert "reviewed: accepted by auditor" in run("tables", "case", "t_budget_001")
    assert "reviewed: corrected by auditor" in run("tables", "case", "t_bill_001")
    assert sql("SELECT SUM(amount) FROM t_bill_001") == [[390.85]]
    assert sql("SELECT SUM(y2024_spent) FROM t_budget_001") == [[1485.45]]
    # The note is for the report of the corpus at its first path, so here it is only kept.
    assert files_holding(Path("data"), b"their slip")
    assert b"their slip" not in CORPUS.read_bytes()


def test_routing_lines_stand(home, sql):
    edited = sql("SELECT doc_id, line FROM routes WHERE line_by != 'model'")
    assert edited == [["letter", "How to end the lease"]]


def test_a_saved_answer_is_verified(home, run):
    assert run("verify", "answer.json", "case") == "Verified.\n"


def test_a_checkpoint_is_resumed(home, rnsr, model):
    answers = Path("results/answers.csv")
    answers.unlink()
    result = rnsr(
        "answer-csv", "--corpus", "case", "--questions", "questions.csv", "--output", "results"
    )
    assert (len(model.requests), result.exit_code) == (0, 0), result.output
    rows = csv.DictReader(answers.read_text("utf-8-sig").splitlines())
    assert [(row["answer"], row["status"]) for row in rows] == [
        ("Ninety days", "verified"),
        ("390.85", "verified"),
    ]


def test_a_trajectory_is_shown_and_replayed(home, run, model):
    shown = run("trajectory", "trajectory.jsonl")
    assert "llm_query" in shown and "verified: Ninety days; fuel cost 182.25" in shown
    assert run("replay", "trajectory.jsonl", "case") == "No difference.\n"
    assert model.requests == []


def test_the_corpus_is_checked_searched_and_exported(home, run):
    assert "digest: ok" in run("check", "case")
    for query, path in [("terminate on notice", "letter.txt"), ("signed", "signature.pdf")]:
        assert json.loads(run("search", "case", query, "--json"))[0]["path"] == path
    assert "[letter] How to end the lease" in run("outline", "case")
    tables = json.loads(run("tables", "case", "--json"))
    assert [table["trust"] for table in tables] == ["reviewed"] * 2 + ["unchecked"] * 3
    assert "corrected by auditor" in run("lineage", "case", "t_bill_001")
    run("export", "case", "f_invoice", "-o", "lines.csv")
    rows = csv.DictReader(Path("lines.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["amount"]) for row in rows if row["cost"] == "fuel"] == [120.5, 61.75]


def test_a_new_ingest_pays_for_nothing_that_the_store_has(ingested, release):
    home, called = ingested
    assert called == []
    assert (home / CORPUS).read_bytes() != (release / CORPUS).read_bytes()


def test_a_family_keeps_its_name_and_annotations_when_a_file_joins(old_home, run, sql, model):
    Path("drive/scan0042.csv").write_text("Description,Quantity,Amount\nInk,3,15.00\nTape,2,4.10")
    run("ingest", "--corpus", "case")
    assert all("Tape" in str(request) for request in model.requests)  # only the new file
    assert sql("SELECT family, tables FROM families") == [["f_invoice", 4]]
    assert sql("SELECT SUM(amount) FROM f_invoice WHERE cost = 'fuel'") == [[182.25]]
    assert sql("SELECT DISTINCT _doc_id FROM f_invoice WHERE cost IS NULL") == [["scan0042"]]


@pytest.mark.parametrize("relation", ANNOTATED)
def test_a_new_annotation_is_written_to_the_old_file(old_home, repl, run, sql, relation):
    column, _, fuel, _ = ANNOTATED[relation]
    shown = repl("case", annotation(relation, "burns", "Does it burn?"))
    assert "'failed': 0" in shown and "this run only" not in shown
    assert judged(sql, relation, "burns", "fuel") == judged(sql, relation, column, "fuel") == fuel
    assert "digest: ok" in run("check", "case")
