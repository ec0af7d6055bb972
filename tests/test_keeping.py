"""What was paid for outlives changes to the drive, and names and ids stay as they were."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from rnsr_pipeline import ingest
from rnsr_pipeline.publish import swap
from rnsr_query import load_settings, open_corpus
from tests.conftest import files_holding, write_files
from tests.documents import Pdf, markdown
from tests.model_server import items_in, typed

INVOICES = {
    f"invoice-{n}.csv": f"Item,Amount\n{name},{n}0\nRent,{n}"
    for n, name in enumerate(["Diesel", "Zanzibar", "Pens"], 1)
}
JUDGE_DOCUMENTS = "print(semantic_annotate('documents', 'said_d', 'Quote it'))"


@pytest.fixture
def annotated(build, model, repl):
    """Each judgment quotes its row."""

    def quote(request):
        return typed(items=[{"id": n, "value": text} for n, text in items_in(request).items()])

    model.otherwise = quote
    corpus = build(INVOICES)
    for table in ("f_invoice", "t_invoice_2_001", "chunks", "documents"):
        repl(corpus.path, f"semantic_annotate({table!r}, 'said_{table[0]}', 'Quote it')")
    model.requests.clear()
    return corpus


def judged(corpus):
    tables = ("f_invoice", "t_invoice_2_001", "chunks", "documents")
    return [
        corpus.sql(f"SELECT count(said_{table[0]}) FROM {table}").rows[0][0] for table in tables
    ]


def test_a_family_keeps_its_name_and_annotations_whatever_joins_or_leaves(annotated, build, drive):
    assert judged(build({"scan0042.csv": "Item,Amount\nOil,7\nGas,8"})) == [6, 2, 3, 3]
    for name in ("invoice-1.csv", "invoice-3.csv", "scan0042.csv"):
        (drive / name).unlink()
    assert judged(build()) == [2, 2, 1, 1]
    (drive / "invoice-2.csv").unlink()
    others = {f"invoice-{n}.csv": f"Job,Fee\nA,{n}\nB,2" for n in (7, 8, 9)}
    assert [f["family"] for f in build(others).manifest["families"]] == ["f_invoice_2"]
    assert judged(build(INVOICES)) == [6, 2, 3, 3]


@pytest.mark.parametrize("away", ["deleted", "unreadable", "edited"])
def test_annotations_wait_outside_the_corpus_for_their_file(annotated, build, drive, rnsr, away):
    if away == "deleted":
        (drive / "invoice-2.csv").unlink()
    else:
        (drive / "invoice-2.csv").write_text('a,b,c\n1,"x,3\n4,y,6\n' * (away != "edited") + "x")
    assert b"Zanzibar" not in build().path.read_bytes()
    assert "--all removes them" in rnsr("gc").stderr
    assert judged(build(INVOICES)) == [6, 2, 3, 3]


def test_gc_all_leaves_nothing_of_a_deleted_file(annotated, build, drive, rnsr, tmp_path):
    (drive / "invoice-2.csv").unlink()
    build()
    assert files_holding(tmp_path / "data", b"Zanzibar")
    rnsr("gc", "--all")
    assert files_holding(tmp_path, b"Zanzibar") == []


def test_embeddings_wait_for_their_file(build, drive, model):
    def vectors(request):
        data = [{"index": n, "embedding": [1.0, n]} for n, _ in enumerate(request["input"])]
        return {"object": "list", "model": "e", "data": data}

    model.otherwise, settings = vectors, load_settings(embed_model="e")
    build(INVOICES).search("fuel", rung=4, settings=settings)
    (drive / "invoice-2.csv").unlink()
    assert build().sql("SELECT count(*) FROM embeddings").rows == [(2,)]
    assert build(INVOICES).sql("SELECT count(*) FROM embeddings").rows == [(3,)]


def test_annotations_follow_a_table_whose_number_changes(annotated, build):
    corpus = build({"invoice-2.csv": "Day,Hours\nMon,7\nTue,8\n\n" + INVOICES["invoice-2.csv"]})
    assert corpus.sql("SELECT count(said_t) FROM t_invoice_2_002").rows == [(2,)]


@pytest.mark.parametrize("how", ["at once", "after an absence", "as a copy"])
def test_a_documents_annotation_follows_its_renamed_file(annotated, build, drive, repl, model, how):
    if how == "as a copy":
        repl(build({"copy.csv": INVOICES["invoice-2.csv"]}).path, JUDGE_DOCUMENTS)
    (drive / ("copy.csv" if how == "as a copy" else "invoice-2.csv")).unlink()
    if how == "after an absence":
        build()
    corpus = build({"renamed.csv": INVOICES["invoice-2.csv"]})
    assert corpus.sql("SELECT path FROM documents WHERE said_d IS NULL").rows == []
    assert "'failed': 0" in repl(corpus.path, JUDGE_DOCUMENTS) and model.requests == []
    corpus = build({"renamed.csv": "Item,Amount\nOil,7\nGas,8"})
    assert corpus.sql("SELECT path FROM documents WHERE said_d IS NULL").rows == [("renamed.csv",)]


@pytest.mark.parametrize("relations", [("chunks", "documents"), ("documents", "chunks")])
def test_chunks_and_documents_can_share_an_annotations_name(annotated, build, repl, relations):
    for relation in relations:
        assert "Error" not in repl(annotated.path, f"semantic_annotate({relation!r}, 'k', 'Say')")
        assert "source column" in repl(
            annotated.path, f"semantic_annotate({relation!r}, 'trust', 'Say')"
        )
    both = "SELECT count(c.k), count(d.k) FROM chunks c JOIN documents d USING (doc_id)"
    assert build({"a.txt": "A note"}).sql(both).rows == [(3, 3)]


def test_no_one_can_write_while_a_version_is_swapped_in(annotated, build, monkeypatch):
    attempt = "import sqlite3; sqlite3.connect('corpus.db', 0).execute('BEGIN IMMEDIATE')"
    refusals = []

    def copymode(*paths):
        refusals.append(subprocess.run([sys.executable, "-c", attempt], capture_output=True).stderr)

    monkeypatch.setattr(swap.shutil, "copymode", copymode)
    build({"a.txt": "A note"})
    assert b"database is locked" in refusals[0]


def test_a_writer_that_was_killed_costs_no_annotations(annotated, build):
    killed = (
        "import os, sqlite3; db = sqlite3.connect('corpus.db');"
        "db.execute('PRAGMA cache_size = 1');"
        "db.execute('INSERT INTO embeddings VALUES (1, 1, zeroblob(999999))'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", killed])
    assert judged(build({"scan.csv": "Item,Amount\nOil,7\nGas,8"})) == [6, 2, 3, 3]


def ids_of(path):
    queries = (
        "SELECT chunk_id, section_id FROM chunks",
        "SELECT section_id, parent_id FROM sections",
        "SELECT table_id, table_name, section_id FROM source_tables",
    )
    with open_corpus(path) as corpus:
        return [corpus.sql(f"{query} WHERE doc_id = 'm'").rows for query in queries]


def test_ids_do_not_depend_on_other_files(drive):
    text = "# One\n\n" + markdown([["Item", "Fee"], ["A", "1"], ["B", "2"]]) + "\n# Two\n\nWords."
    write_files(drive, {"m.md": text})
    ingest(drive, "alone.db")
    write_files(drive, {"a.md": text + " More.", "z.md": text + " Less."})
    ingest(drive, "among.db")
    assert all(ids_of("alone.db")) and ids_of("alone.db") == ids_of("among.db")


def test_a_table_keeps_its_name_when_a_namesake_or_a_copy_comes_and_goes(build, drive):
    def names():
        return {table["path"]: table["table_name"] for table in build().tables()}

    write_files(drive, {"old/fees.csv": "Item,Fee\nA,1\nB,2"})
    assert names() == {"old/fees.csv": "t_fees_001"}
    write_files(drive, {"new/fees.csv": "Item,Fee\nC,3\nD,4", "f.csv": "Item,Fee\nA,1\nB,2"})
    both = names()
    assert both["old/fees.csv"] == "t_fees_001" and len(both) == 2
    shutil.move(drive / "old", "away")
    (drive / "f.csv").unlink()
    assert names() == {"new/fees.csv": both["new/fees.csv"]}
    shutil.move("away", drive / "old")
    assert names() == both


@pytest.mark.parametrize("passwords", [[], ["wrong"]])
def test_a_locked_file_is_published_only_with_its_password(build, passwords):
    files = {"a.pdf": Pdf(encrypt="sesame").text(60, 60, "Zanzibar").bytes(), "b.txt": "A note"}
    assert build(files, passwords=["sesame"]).search("Zanzibar")
    corpus = build(passwords=passwords)
    assert b"Zanzibar" not in corpus.path.read_bytes()
    assert "password" in corpus.manifest["unread"][0]["cause"]
    assert build(passwords=["sesame"]).search("Zanzibar")


def test_no_command_uses_a_locked_files_stored_text_without_its_password(
    build, rnsr, tmp_path, monkeypatch
):
    rows = [["Item", "Amount"], ["Zanzibar", "110.25"], ["Fuel", "40.10"], ["Total", "190.35"]]
    files = {
        "a.pdf": Pdf(encrypt="sesame").rows(100, rows).bytes(),
        "b.md": markdown(rows[::3] * 2),
    }
    digest = build(files, passwords=["sesame"]).manifest["digest"]
    for command in (
        ("review", "corpus.db", "t_a_001", "--template", "grid.csv"),
        ("review", "corpus.db", "t_b_001", "--accept"),
        ("retry", "corpus.db"),
    ):
        assert "password" in rnsr(*command).stderr
    assert "1 unread" in rnsr("report", "corpus.db").stdout
    assert "Zanzibar" not in (tmp_path / "report.html").read_text()
    assert build(passwords=["sesame"]).manifest["digest"] == digest
    monkeypatch.setenv("RNSR_PASSWORDS", "sesame")
    assert "is reviewed" in rnsr("review", "corpus.db", "t_a_001", "--accept").stdout


def test_a_corpus_that_cannot_be_read_now_is_not_replaced(annotated, rnsr, drive):
    with closing(sqlite3.connect(annotated.path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "upgrade" in rnsr("ingest", drive).stderr


def test_a_checkpoint_is_not_used_once_the_files_differ(build, model, rnsr, tmp_path):
    build(INVOICES)
    (tmp_path / "q.csv").write_text("question\nWhat did Diesel cost?")
    model.otherwise = "```python\nFINAL('10', quotes=['Diesel  10'])\n```"

    def calls():
        model.requests.clear()
        done = rnsr(
            "answer-csv",
            "--corpus",
            "corpus.db",
            "--questions",
            "q.csv",
            "--output",
            "out",
            "--json",
        )
        assert json.loads(done.stdout)["statuses"] == {"verified": 1}
        return len(model.requests)

    assert calls() == 1
    build(chunk_size=600, chunk_overlap=0)
    assert calls() == 0
    build({"amendment.txt": "Fuel now costs more."})
    assert calls() == 1
