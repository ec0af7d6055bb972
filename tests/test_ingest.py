import json
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from rnsr_pipeline import ingest
from rnsr_pipeline.publish import freeze
from rnsr_query import load_settings
from tests.conftest import write_files
from tests.documents import Pdf, markdown

ROWS = [["Item", "Amount"], ["Rent", "$1,250.00"], ["Refund", "(370)"], ["Total", "$880.00"]]


def invoice():
    return Pdf().text(60, 60, "Invoice no: 1042").rows(100, ROWS).bytes()


def test_a_pdf_becomes_a_typed_table_that_any_sqlite_reads(build, tmp_path):
    build({"invoice.pdf": invoice()})
    with closing(sqlite3.connect(tmp_path / "corpus.db")) as db:
        rows = db.execute(
            "SELECT item, amount, amount__raw, _page, _bbox FROM t_invoice_001"
        ).fetchall()
        assert [row[:4] for row in rows] == [
            ("Rent", 1250.0, "$1,250.00", 1),
            ("Refund", -370, "(370)", 1),
        ]
        assert json.loads(rows[0][4]) == pytest.approx([60, 108.5, 340, 118], abs=1)
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "corpus.db", "drive"]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE pages SET text = ''",
        "DELETE FROM documents",
        "UPDATE t_remittance_ra_501_001 SET amount_paid = 0",
        "INSERT INTO f_remittance (amount_paid) VALUES (1)",
        "DELETE FROM table_cells",
    ],
)
def test_the_source_is_frozen(matter_db, change):
    with (
        closing(sqlite3.connect(matter_db)) as db,
        pytest.raises(sqlite3.IntegrityError, match="frozen"),
    ):
        db.execute(change)


def test_every_offset_resolves(matter):
    for relation in ("chunks", "cells", "fields"):
        total, wrong = matter.sql(
            "SELECT count(*), sum(substr(p.text, char_start + 1, char_end - char_start) != x.text)"
            f" FROM {relation} x JOIN pages p USING (doc_id, page)"
        ).rows[0]
        assert (total > 50, wrong) == (True, 0)


def test_the_digest_follows_content_only(drive, tmp_path):
    write_files(drive, {"a.pdf": invoice(), "b.txt": "A note"})
    first = ingest(drive, "one.db").digest
    shutil.copytree(drive, tmp_path / "elsewhere")
    other = load_settings(cache_dir=str(tmp_path / "other"), workers=1)
    assert ingest(tmp_path / "elsewhere", "two.db", settings=other).digest == first
    write_files(drive, {"b.txt": "A new note"})
    assert ingest(drive, "one.db").digest != first


def test_the_store_saves_work(drive, tmp_path):
    write_files(drive, {"a.pdf": invoice(), "b.txt": "A note. " * 2_000})
    ingest(drive)
    again = ingest(drive)
    assert (again.computed, again.reused, again.rewritten) == (0, 2, False)
    (drive / "a.pdf").rename(drive / "renamed.pdf")
    renamed = ingest(drive)
    assert (renamed.computed, renamed.rewritten) == (0, True)
    store = tmp_path / "cache" / "store"
    parsed = {path: path.stat().st_mtime_ns for path in store.glob("files/*/*/parsed_pages-*")}
    assert ingest(drive, settings=load_settings(chunk_size=500)).computed == 2
    assert len(parsed) == 1 and parsed == {
        path: path.stat().st_mtime_ns for path in store.glob("files/*/*/parsed_pages-*")
    }
    assert stat.S_IMODE(store.stat().st_mode) == 0o700


def test_a_damaged_store_is_repaired(drive, tmp_path):
    write_files(drive, {"a.pdf": invoice()})
    digest = ingest(drive).digest
    for path in (tmp_path / "cache" / "store").glob("files/*/*/*"):
        path.write_bytes(path.read_bytes()[:3])
    assert ingest(drive, "again.db").digest == digest


def test_unread_files_and_pages_are_listed_and_the_rest_ingested(rnsr, drive):
    scan = Pdf().text(60, 60, "A first page with real text").page()
    scan.canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 595, 842)
    files = {"good.PDF": invoice(), "broken.pdf": invoice()[:300], "empty.pdf": b"", "a.xyz": "?"}
    files |= {
        "locked.pdf": Pdf(encrypt="secret").text(60, 60, "x").bytes(),
        "scan.pdf": scan.bytes(),
    }
    write_files(drive, files)
    result = rnsr("ingest", drive, "--no-ocr", "--json")
    unread = {
        gap["path"]: (gap["status"], gap["cause"]) for gap in json.loads(result.stdout)["unread"]
    }
    assert result.exit_code == 0
    assert unread["broken.pdf"] == unread["empty.pdf"] == ("failed", "not a PDF, or a damaged one")
    assert "password" in unread["locked.pdf"][1]
    assert unread["scan.pdf"][0] == "partial" and "page 2" in unread["scan.pdf"][1]
    assert unread["a.xyz"][0] == "skipped" and "good.PDF" not in unread
    strict = rnsr("ingest", drive, "--no-ocr", "--strict")
    assert strict.exit_code == 1 and "broken.pdf: not a PDF" in strict.stdout


def test_a_parser_that_hangs_costs_only_its_file(build):
    slow = "\n\n".join(markdown(ROWS) for _ in range(40_000))
    corpus = build({"slow.md": slow, "fine.txt": "A note"}, file_seconds=1.0)
    assert dict(corpus.sql("SELECT path, status FROM documents").rows) == {
        "fine.txt": "ok",
        "slow.md": "failed",
    }


def test_namesakes_duplicates_and_links(build, drive, tmp_path):
    (tmp_path / "secret.txt").write_text("outside the drive")
    (drive / "link.txt").symlink_to(tmp_path / "secret.txt")
    (drive / "loop").symlink_to(drive)
    corpus = build({"a/x.txt": "one", "b/x.txt": "two", "b/x copy.txt": "two", "~$x.txt": "lock"})
    rows = {r["path"]: r for r in corpus.sql("SELECT * FROM documents").dicts()}
    assert sorted(rows) == ["a/x.txt", "b/x copy.txt", "b/x.txt", "link.txt", "loop"]
    assert rows["b/x copy.txt"]["duplicate_of"] == rows["b/x.txt"]["doc_id"]
    assert sorted(corpus.sql("SELECT text FROM pages").rows) == [("one",), ("two",)]


def test_output_never_replaces_another_file(rnsr, drive, tmp_path):
    write_files(drive, {"a.txt": "A note"})
    with closing(sqlite3.connect("theirs.db")) as db:
        db.execute("CREATE TABLE t (x)")
    before = (tmp_path / "theirs.db").read_bytes()
    result = rnsr("ingest", drive, "-o", "theirs.db")
    assert result.exit_code == 1 and "is not a corpus" in result.stderr
    assert (tmp_path / "theirs.db").read_bytes() == before


def test_an_empty_folder_leaves_the_last_corpus(rnsr, build, drive):
    digest = build({"a.txt": "A note"}).manifest["digest"]
    (drive / "a.txt").unlink()
    assert rnsr("ingest", drive).exit_code == 1
    assert digest in rnsr("manifest", "corpus.db").stdout


def test_tables_beyond_the_stored_ones_are_derived_on_use(build, monkeypatch):
    monkeypatch.setattr(freeze, "MOST_STORED_TABLES", 1)
    corpus = build({"a.md": markdown(ROWS) + markdown(ROWS, "More")})
    assert corpus.sql("SELECT count(*) FROM sqlite_schema WHERE name = 't_a_002'").rows == [(0,)]
    assert corpus.sql("SELECT * FROM t_a_002").rows == corpus.sql("SELECT * FROM t_a_001").rows
