import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rnsr_query import RnsrError, load_settings, open_corpus
from tests.conftest import write_files
from tests.documents import PROSE


def test_search_ranks_pages_with_stemming(rnsr, matter_db):
    hits = json.loads(rnsr("search", matter_db, "suspending service", "-k", 3, "--json").stdout)
    assert set(hits[0]) == {
        "path",
        "doc_id",
        "page",
        "char_start",
        "char_end",
        "text",
        "rung",
        "section",
    }
    assert len(hits) == 3 and all("suspend" in hit["text"] for hit in hits)
    exact = json.loads(rnsr("search", matter_db, "within 60 days", "--json").stdout)[0]
    assert (exact["doc_id"], exact["rung"]) == ("services_agreement_draft", 1)


@given(text=st.one_of(st.text(), st.text("\"'*()-:^{}NEAROR _\0\ud800")))
def test_any_text_is_a_valid_query(matter_db, text):
    with open_corpus(matter_db) as corpus:
        assert len(corpus.search(text, 3)) <= 3


def test_tables_are_listed_shown_and_drawn(rnsr, matter_db, tmp_path):
    assert "t_remittance_ra_501_001" in rnsr("tables", matter_db, "--trust", "trusted").stdout
    shown = rnsr("tables", matter_db, "t_remittance_ra_501_001").stdout
    assert "Total £69,037.58 [total]" in " ".join(shown.split())
    with open_corpus(matter_db) as corpus:
        over_pages = "SELECT table_name FROM source_tables WHERE page_end > page_start"
        ((name,),) = corpus.sql(over_pages).rows
    assert rnsr("tables", matter_db, name, "--draw").exit_code == 0
    with Image.open(tmp_path / f"{name}.png") as picture:
        assert (0, 150, 70) in {colour for _, colour in picture.getcolors(1 << 24)}


def test_sql_and_manifest_as_json(rnsr, matter_db):
    result = rnsr("sql", matter_db, "SELECT SUM(amount_paid) FROM f_remittance", "--json")
    assert json.loads(result.stdout) == [{"SUM(amount_paid)": 285760.54}]
    manifest = json.loads(rnsr("manifest", matter_db, "--json").stdout)
    assert (manifest["format_version"], manifest["duplicates"]) == (2, 1)


def test_a_folder_is_ingested_through_the_store(rnsr, drive):
    write_files(drive, {"a.txt": f"The rent is due \x1b[2J monthly, and {PROSE}."})
    result = rnsr("query", drive, "When is the rent due?")
    assert "monthly" in result.stdout and "\x1b" not in result.stdout
    assert [path.name for path in drive.iterdir()] == ["a.txt"]


@pytest.mark.parametrize(
    "command", [["manifest"], ["tables"], ["sql", "SELECT 1"], ["search", "x"], ["query", "x"]]
)
def test_a_bad_corpus_gets_one_line(rnsr, matter_db, tmp_path, command):
    (tmp_path / "foreign.db").write_text("not a database")
    (tmp_path / "cut.db").write_bytes(matter_db.read_bytes()[:9000])
    shutil.copy(matter_db, "newer.db")
    with closing(sqlite3.connect("newer.db")) as db:
        db.execute("PRAGMA user_version = 99")
    causes = {
        "missing.db": "does not exist",
        "foreign.db": "not an RNSR corpus",
        "newer.db": "upgrade",
        "cut.db": "damaged",
    }
    for name, cause in causes.items():
        result = rnsr(command[0], name, *command[1:])
        assert (result.exit_code, result.stderr.count("\n"), cause in result.stderr) == (1, 1, True)


def test_wrong_usage_exits_with_2(rnsr):
    assert rnsr("search").exit_code == rnsr("ingest", "missing").exit_code == 2


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "rnsr.toml").write_text("workers = 3\nmax_turns = 5\nchunk_size = 900")
    monkeypatch.setenv("RNSR_WORKERS", "4")
    monkeypatch.setenv("RNSR_MAX_TURNS", "6")
    settings = load_settings(workers=7)
    assert (settings.workers, settings.max_turns, settings.chunk_size) == (7, 6, 900)
    (tmp_path / "rnsr.toml").write_text("chunk_sise = 900")
    with pytest.raises(RnsrError, match="did you mean chunk_size"):
        load_settings()


def test_the_query_commands_load_no_heavy_library(matter_db):
    code = (
        "import sys; from rnsr_query.cli import main\n"
        f"for a in ['--help'], ['search', {str(matter_db)!r}, 'x']:\n"
        "    main(a, standalone_mode=False)\n"
        "assert not {'openai', 'dagster', 'pypdfium2', 'polars', 'sqlite_utils'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_an_ingest_with_no_gate_loads_no_pandas_and_leaves_it_importable(tmp_path):
    (tmp_path / "note.txt").write_text("Nothing to add up.")
    code = (
        "import sys; from rnsr_pipeline.cli.ingest import ingest;"
        "ingest(['note.txt'], standalone_mode=False);"
        "assert 'sqlite_utils' in sys.modules and not {'numpy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
