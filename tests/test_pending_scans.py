"""A first ingest publishes its text before OCR has read the scans."""

import shutil
from pathlib import Path

import pytest

from rnsr_pipeline import ingest, ingest_corpus
from rnsr_pipeline.publish.build_state import last_plan
from rnsr_pipeline.publish.run import republish
from rnsr_pipeline.steps import scans
from rnsr_query import load_settings, open_corpus
from rnsr_query.format.published import earlier_versions, published_path
from tests.conftest import write_files
from tests.documents import Pdf
from tests.scanned_files import blank_pages, saved, scan_of, slip

NOTE = {"note.txt": "The lease ends in May."}


@pytest.fixture(autouse=True)
def a_page_takes_a_minute(monkeypatch):
    monkeypatch.setattr(scans, "OCR_SECONDS", 60)
    monkeypatch.setenv("RNSR_WORKERS", "1")


class Watcher:
    """Notes what is published each time that OCR starts on more pages, and may then stop it."""

    def __init__(self, corpus="corpus.db", stop_at=None):
        self.corpus, self.stop_at, self.pending = corpus, stop_at, []

    def __call__(self, activity, done, total):
        if (activity, done) == ("Transcribed pages", 0):
            self.pending.append(pending_in(self.corpus))
            if len(self.pending) == self.stop_at:
                raise KeyboardInterrupt


def pending_in(path):
    if not Path(path).exists():
        return None
    with open_corpus(path) as corpus:
        assert corpus.search("lease")
        return corpus.sql("SELECT count(*) FROM gaps WHERE cause = 'OCR is pending'").rows[0][0]


def stopped(drive, at):
    with pytest.raises(KeyboardInterrupt):
        ingest(drive, progress=Watcher(stop_at=at))


def test_a_stopped_ingest_goes_on_to_the_digest_of_one_that_waited(drive, tmp_path, monkeypatch):
    write_files(drive, NOTE | {"a.png": saved(slip("Rent is 900.00")), "b.tif": blank_pages(3)})
    stopped(drive, at=2)
    with open_corpus("corpus.db") as corpus:
        assert corpus.search("rent") and corpus.manifest["pending_pages"] == 3
    assert republish(last_plan("corpus.db", load_settings())).manifest["pending_pages"] == 3
    resumed = ingest(drive, progress=(watcher := Watcher()))
    assert (watcher.pending, resumed.unread) == ([3, 2], [])
    monkeypatch.setattr(scans, "OCR_SECONDS", 1)
    elsewhere, watcher = load_settings(cache_dir=str(tmp_path / "other")), Watcher("once.db")
    assert ingest(drive, "once.db", settings=elsewhere, progress=watcher).digest == resumed.digest
    assert watcher.pending == [None]


def test_a_finished_corpus_never_gets_pending_pages(drive):
    write_files(drive, NOTE)
    ingest(drive)
    write_files(drive, {"a.tif": blank_pages(3)})
    assert ingest(drive, progress=(watcher := Watcher())).unread == []
    assert watcher.pending == [0]


def test_a_read_page_does_not_become_pending_when_the_store_is_lost(drive):
    write_files(drive, NOTE | {"a.tif": blank_pages(3)})
    stopped(drive, at=2)
    shutil.rmtree(load_settings().cache)
    assert ingest(drive, progress=(watcher := Watcher())).unread == []
    assert watcher.pending == [2]


def test_a_routing_line_waits_for_the_whole_file(drive, model):
    write_files(
        drive,
        {"a.tif": blank_pages(2), "b.pdf": scan_of(Pdf().page()).text(60, 60, "The lease").bytes()},
    )
    model.script = ["A lease."]
    with pytest.raises(KeyboardInterrupt):
        ingest(drive, settings=load_settings(summary_model="scripted"), progress=Watcher(stop_at=1))
    assert model.requests == []


def test_an_unfinished_version_must_pass_the_gate_and_is_not_kept(drive, tmp_path):
    write_files(drive, NOTE | {f"{n}.tif": blank_pages(n) for n in (1, 2, 3)})
    (tmp_path / "rnsr.toml").write_text("[corpora.case]\npaths = ['drive']")
    watcher = Watcher(published_path("case", load_settings()))
    result = ingest_corpus("case", progress=watcher)
    assert (watcher.pending, result.unread) == ([None, 5, 3], [])
    assert earlier_versions(result.corpus) == []
