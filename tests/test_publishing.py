import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from rnsr_pipeline import ingest_corpus
from rnsr_query import RnsrError, open_corpus
from tests.conftest import write_files
from tests.documents import bill

POSITIVE = """
[[corpora.case.expectations]]
on = "f_item_amount"
type = "expect_column_values_to_be_between"
column = "amount"
min_value = 0
[[corpora.case.expectations]]
on = "fields"
where = "name = 'invoice_no'"
type = "expect_column_values_to_be_unique"
column = "text"
"""


def test_versions_are_kept_and_a_query_in_flight_is_undisturbed(rnsr, drive, configure):
    configure(top="versions_kept = 2")
    assert "not published yet" in rnsr("sql", "case", "SELECT 1").stderr
    write_files(drive, {"a.txt": "Version 0"})
    assert rnsr("ingest", "--corpus", "case").exit_code == 0
    with open_corpus("case") as in_flight:
        for number in (1, 2, 3):
            write_files(drive, {"a.txt": f"Version {number}"})
            ingest_corpus("case")
        assert in_flight.sql("SELECT text FROM pages").rows == [("Version 0",)]
    names = [entry["name"] for entry in json.loads(rnsr("corpora", "--json").stdout)]
    assert names == ["case", "case@1", "case@2"]
    assert [rnsr("search", name, "version").stdout.split()[-1] for name in names] == ["3", "2", "1"]
    rnsr("gc", "--dry-run")
    assert rnsr("manifest", "case@2").exit_code == 0
    rnsr("gc", "--keep", 1)
    assert [rnsr("manifest", name).exit_code for name in names] == [0, 0, 1]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"c.csv": "Item,Amount\nRefund,-5\nFee,7"}, r"1 value\(s\) fail, such as \[-5.0\]"),
        ({"c.csv": "Item,Amount\nFee,TBD\nFee,7\nFee,8"}, "not_be_null"),
        ({"c.txt": "Invoice no: 2"}, "be_unique"),
        ({f"{n}.pdf": str(n) for n in range(3)}, "3 of 5 files were not read in full"),
    ],
)
def test_a_failed_gate_leaves_the_last_good_corpus(drive, configure, files, reason):
    configure(POSITIVE)
    write_files(drive, {"a.pdf": bill(), "b.pdf": bill(number=2)})
    good = ingest_corpus("case").digest
    write_files(drive, files)
    with pytest.raises(RnsrError, match=reason):
        ingest_corpus("case")
    with open_corpus("case") as corpus:
        assert corpus.manifest["digest"] == good
    assert ingest_corpus("case", force=True).digest != good


def test_a_drive_that_shrinks_empties_or_goes_is_not_published(drive, tmp_path, configure):
    (tmp_path / "rnsr.toml").write_text("[corpora.case]\npaths = ['drive', 'other']")
    write_files(drive, {f"{n}.txt": f"Note {n}" for n in range(8)})
    write_files(tmp_path / "other", {"a.txt": "A note"})
    ingest_corpus("case")
    for reason, change in [
        ("5 of 9 documents are gone", lambda: [(drive / f"{n}.txt").unlink() for n in range(5)]),
        ("suddenly empty", (tmp_path / "other" / "a.txt").unlink),
        ("does not exist", (tmp_path / "other").rmdir),
    ]:
        change()
        with pytest.raises(RnsrError, match=reason):
            ingest_corpus("case")


def test_a_mistake_in_the_settings_is_named(rnsr, drive, configure, tmp_path, monkeypatch):
    write_files(drive, {"a.txt": "A note"})
    configure("shedule = 'x'")
    assert "unknown field `shedule`" in rnsr("ingest", "--corpus", "case").stderr
    configure("expectations = [{on = 'documents', type = 'expect_wonders'}]")
    assert "expect_wonders cannot be tested" in rnsr("ingest", "--corpus", "case").stderr
    shutil.copy("rnsr.toml", "another.toml")
    monkeypatch.setenv("RNSR_CONFIG", "another.toml")
    assert "also has a corpus called case" in rnsr("ingest", "--corpus", "case").stderr


@pytest.mark.parametrize(
    ("table", "change", "check"),
    [
        ("pages", "text = 'x' || text", "offsets"),
        ("table_cells", "value = value + 1", "digest"),
        ("fields", "value = 1", "digest"),
        ("f_remittance", "amount_paid = 0", "typed tables"),
    ],
)
def test_check_finds_tampering(rnsr, matter_db, table, change, check):
    shutil.copy(matter_db, "copy.db")
    assert rnsr("check", "copy.db").exit_code == 0
    with closing(sqlite3.connect("copy.db")) as db:
        db.executescript(f"DROP TRIGGER frozen_update_{table}; UPDATE {table} SET {change}")
    result = rnsr("check", "copy.db", "--json")
    problems = json.loads(result.stdout)["problems"]
    assert result.exit_code == 1 and problems[check] and table in problems["triggers"][0]


def test_lineage_shows_hash_versions_and_attempts(rnsr, build):
    corpus = build({"a.pdf": bill("390.85")})
    for subject in ("a.pdf", "t_a_001"):
        shown = rnsr("lineage", corpus.path, subject).stdout
        assert corpus.sql("SELECT sha256 FROM documents").rows[0][0] in shown
        assert "parsed_pages v" in shown and "tried pdfplumber: agreed" in shown


def test_a_new_expectation_is_tested_on_unchanged_files(drive, configure):
    write_files(drive, {"a.csv": "Day,Amount\n2023-12-31,5\n2024-02-01,7"})
    configure()
    ingest_corpus("case")
    wish = "expectations = [{{on = 't_a_001', type = 'expect_column_values_to_be_between', {}}}]"
    configure(wish.format("column = 'day', min_value = 2023-01-01"))
    assert not ingest_corpus("case").rewritten
    for rest, reason in [("'day', min_value = '2024-01-01'", "1 value"), ("'dya'", "no column")]:
        configure(wish.format(f"column = {rest}"))
        with pytest.raises(RnsrError, match=f"fails its gate.*{reason}"):
            ingest_corpus("case")


@pytest.mark.parametrize("pattern", ["./old", "drive/old/", "old\\*", "OLD/sub", "/old"])
def test_exclusions_add_up_however_they_are_spelt(rnsr, drive, configure, pattern):
    write_files(drive, {"a.txt": "One", "b.md": "Two", "old/sub/c.txt": "Three"})
    configure("exclude = ['*.md']")
    result = rnsr("ingest", "--corpus", "case", "--exclude", pattern, "--json")
    assert json.loads(result.stdout)["documents"] == 1


def test_a_closed_matter_can_be_removed(rnsr, drive, configure, tmp_path):
    write_files(drive, {"a.txt": "Zanzibar"})
    configure()
    ingest_corpus("case")
    assert "first take" in rnsr("gc", "--remove", "case").stderr
    (tmp_path / "rnsr.toml").unlink()
    shutil.rmtree(drive)
    assert rnsr("gc", "--remove", "case").exit_code == 0
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and b"Zanzibar" in p.read_bytes()]
