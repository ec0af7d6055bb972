"""The store never gives what a cold ingest would not, and never has a model paid twice."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from rnsr_pipeline import ingest
from rnsr_query import open_corpus
from tests.conftest import ROOT, write_files
from tests.documents import PROSE, Pdf, bill, scan
from tests.scanned_files import scan_of, with_ocr_layer
from tests.test_second_chances import reply


def test_a_changed_byte_in_any_entry_is_never_published(drive, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as box:
        box.writestr("inner.csv", "Item,Fee\nRent,110.25\nOil,2")
    long = "Item,Fee\n" + "Rent,110.25\n" * 300
    write_files(drive, {"a.pdf": bill(), "box.zip": archive.getvalue(), "long.csv": long})
    digest = ingest(drive).digest
    entries = [
        p for p in (tmp_path / "cache").rglob("*") if p.is_file() and b"110.25" in p.read_bytes()
    ]
    assert {path.name.partition("-")[0] for path in entries} >= {"small", "content", "index"}
    for path in entries:
        path.write_bytes(path.read_bytes().replace(b"110.25", b"910.25"))
    (tmp_path / "corpus.db").unlink()
    assert ingest(drive).digest == digest


@pytest.fixture
def upgraded(tmp_path):
    """Edit a copy of the product, ingest with it, and give the versions of its steps."""
    for package in ("rnsr_pipeline", "rnsr_query"):
        shutil.copytree(ROOT / package, tmp_path / "code" / package)

    def upgraded(file=None, old="", new=""):
        if file:
            path = tmp_path / "code" / file
            path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
        command = [sys.executable, "-c", "from rnsr_query.cli import main; main()"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "code")}
        done = subprocess.run(
            [*command, "ingest", "drive", "--json"], env=environment, capture_output=True
        )
        return json.loads(done.stdout)["steps"]

    return upgraded


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


def test_a_step_runs_again_when_its_code_words_or_libraries_change(upgraded, drive, tmp_path):
    write_files(drive, {"a.pdf": bill()})
    first = upgraded()
    second = upgraded("rnsr_pipeline/tables/check/trust.py", " passed", " held")
    with open_corpus("corpus.db") as corpus:
        assert corpus.tables()[0]["trust_reason"] == "1 check held"
    assert changed(first, second).isdisjoint({"page_content", "parsed_pages", "outline"})
    third = upgraded("rnsr_pipeline/tables/find/proposers/ruled.py", "TOUCH = 3.0", "TOUCH = 3.1")
    assert "parsed_pages" in changed(second, third) and "page_content" not in changed(second, third)
    fourth = upgraded("rnsr_query/values/words/de.toml", '"der"', '"dem"')
    assert "typed_tables" in changed(third, fourth)
    write_files(
        tmp_path / "code", {"pypdfium2-99.dist-info/METADATA": "Name: pypdfium2\nVersion: 99"}
    )
    assert "page_content" in changed(fourth, upgraded())


def test_a_scanners_text_is_judged_again_when_the_checks_change(upgraded, drive):
    scan = with_ocr_layer(scan_of(Pdf().page())).text(60, 60, PROSE, size=6)
    write_files(drive, {"a.pdf": scan.bytes()})
    upgraded()
    upgraded("rnsr_pipeline/steps/ocr_layers.py", "if page.number in unproved", "if True")
    with open_corpus("corpus.db") as corpus:
        assert corpus.manifest["second_readings"]["declined"] == 1


def test_an_upgrade_checks_what_a_model_read_again_without_paying(
    upgraded, drive, model, rnsr, monkeypatch
):
    rows = [
        ["Item", "Amount"],
        ["Rent", "110.25"],
        ["Rates", "220.50"],
        ["Tolls", "5.00"],
        ["Post", "about 50"],
    ]
    write_files(drive, {"a.pdf": scan(), "b.pdf": Pdf().rows(100, rows).bytes()})
    page = "| Item | Fee |\n|---|---|\n| A | 110.25 |\n| B | 2.50 |\n| Total | 112.75 |"
    model.otherwise = lambda request: reply(rows) if "row by row" in str(request) else page
    monkeypatch.setenv("RNSR_VISION_MODEL", "eyes")
    upgraded()
    rnsr("retry", "corpus.db", "b.pdf", "--model", "other")
    assert len(model.requests) == 3
    upgraded("rnsr_pipeline/tables/check/trust.py", " passed", " held")
    upgraded("rnsr_pipeline/readers/scans/render.py", "2400", "2401")
    with open_corpus("corpus.db") as corpus:
        assert corpus.table("t_a_001")["trust_reason"] == "1 check held"
        assert corpus.table("t_b_001")["attempts"][-1]["extractor"] == "vision"
    assert len(model.requests) == 3
