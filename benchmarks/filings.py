"""Speed and accuracy on the public documents."""

import json
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pypdfium2 as pdfium

from benchmarks.timing import RNSR, measure, median_seconds, report, typical
from rnsr_query import Corpus

PEER_PAGES, ROUNDS = 200, 3
FLOOR = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        text = page.get_textpage()
        text.get_text_range()
        text.close()
        page.close()
"""
PEER = """
import pathlib, sys, time, benchmarks.peers, {0}
started = time.process_time()
list(benchmarks.peers.by_{0}(pathlib.Path(sys.argv[1])))
print(time.process_time() - started)
"""
API = "import rnsr_pipeline; rnsr_pipeline.ingest_corpus('filings')"
DAGSTER = """
import dagster
from rnsr_pipeline.definitions import defs
with dagster.instance_for_test(overrides={"telemetry": {"enabled": False}}) as instance:
    quiet = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}
    defs.resolve_job_def("ingest").execute_in_process(quiet, instance, "filings")
"""


def _copy(data: Path, scratch: Path) -> Path:
    folder = scratch / "filings"
    if not folder.exists():
        shutil.copytree(data / "filings", folder, ignore=shutil.ignore_patterns("*.jsonl"))
        folder.chmod(0o700)
    return folder


def _change(folder: Path) -> None:
    """The file of median size gets another hash."""
    files = sorted(folder.glob("*.pdf"), key=lambda path: path.stat().st_size)
    files[len(files) // 2].chmod(0o600)
    with files[len(files) // 2].open("ab") as file:
        file.write(b"\n")


def ingest(data: Path, scratch: Path) -> None:
    """Each figure is the median of some rounds of everything, since a machine's speed drifts."""
    folder, corpus, cache = _copy(data, scratch), scratch / "filings.db", scratch / "cache"
    command = [RNSR, "ingest", folder, "-o", corpus, "--no-ocr"]
    sample, rounds = _sample(folder, scratch / "sample.pdf"), defaultdict(list)
    rivals = "pymupdf4llm", "camelot"
    for _ in range(ROUNDS):
        shutil.rmtree(cache, ignore_errors=True)
        corpus.unlink(missing_ok=True)
        rounds["floor"].append(measure([sys.executable, "-c", FLOOR, folder]))
        rounds["cold"].append(measure(command, cache))
        written = corpus.stat().st_mtime_ns
        rounds["same"].append(measure(command, cache))
        assert corpus.stat().st_mtime_ns == written
        _change(folder)
        rounds["changed"].append(measure(command, cache))
        for name in rivals:
            seconds = subprocess.check_output([sys.executable, "-c", PEER.format(name), sample])
            rounds[name].append(float(seconds.split()[-1]) / PEER_PAGES)
    median = {name: sorted(costs)[ROUNDS // 2] for name, costs in rounds.items()}
    cold, floor = median["cold"], median["floor"].core_seconds
    with Corpus(corpus) as opened:
        pages, trust = opened.manifest["pages"], opened.manifest["tables_by_trust"]
        text = opened.sql("SELECT sum(length(CAST(text AS BLOB))) FROM pages").rows[0][0]
        covered = opened.sql("SELECT avg(covered) FROM facts WHERE trust = 'trusted'").rows[0][0]
        assert not any(opened.check().values())
    beside = f"{cold.core_seconds / floor:.1f}x bare pdfium's {floor:.1f} core-s"
    report(f"filings, cold, {pages:,} pages", str(cold), beside)
    for name, cost in (("unchanged", median["same"]), ("one file changed", median["changed"])):
        report(name, str(cost), f"{cold.seconds / cost.seconds:.1f}x faster than cold")
    size, ours = corpus.stat().st_size, cold.core_seconds / pages
    report("corpus.db", f"{size / 1e6:.0f} MB", f"{size / text:.1f}x its page text")
    report("tables", str(trust), f"checks cover {covered:.0%} of the figures in trusted ones")
    for name in rivals:
        theirs, beside = 1e3 * median[name], f"{median[name] / ours:.1f}x our {1e3 * ours:.1f}"
        report(f"{name}, on {PEER_PAGES} of those pages", f"{theirs:.0f} core-ms a page", beside)
    (scratch / "ocr.db").unlink(missing_ok=True)
    report("cold, with OCR of its scans", str(measure([*command[:4], scratch / "ocr.db"])))


def _sample(folder: Path, target: Path) -> Path:
    files = [pdfium.PdfDocument(path) for path in sorted(folder.glob("*.pdf"))]
    sample = pdfium.PdfDocument.new()
    pages = [(file, number) for file in files for number in range(len(file))]
    for pdf, page in random.Random(0).sample(pages, PEER_PAGES):
        sample.import_pages(pdf, [page])
    sample.save(target)
    return target


def interfaces(data: Path, scratch: Path) -> None:
    """A configured corpus, so each of them also runs the gate."""
    folder, config = _copy(data, scratch), scratch / "rnsr.toml"
    config.write_text("ocr = false\n[corpora.filings]\npaths = ['filings']")
    for name, command in {
        "command line": [RNSR, "ingest", "--corpus", "filings"],
        "Python": [sys.executable, "-c", API],
        "Dagster": [sys.executable, "-c", DAGSTER],
    }.items():
        shutil.rmtree(scratch / name, ignore_errors=True)
        cold, same = (measure(command, scratch / name, RNSR_CONFIG=str(config)) for _ in range(2))
        _change(folder)
        changed = measure(command, scratch / name, RNSR_CONFIG=str(config))
        report(
            f"filings through {name}, cold",
            str(cold),
            f"unchanged {same.seconds:.1f} s, one changed {changed.seconds:.1f} s",
        )


def _corpus(data: Path, scratch: Path, name: str) -> Path:
    if not (corpus := scratch / f"{name}.db").exists():
        measure([RNSR, "ingest", data / name, "--include", "*.pdf", "-o", corpus, "--no-ocr"])
    return corpus


def starting(data: Path, scratch: Path) -> None:
    corpus = _corpus(data, scratch, "filings")
    questions = [
        json.loads(line)["question"]
        for line in (data / "filings" / "questions.jsonl").read_text().splitlines()
    ]
    floor = typical([sys.executable, "-c", "import sqlite3, json"], 21)
    for name, arguments in {
        "--help": ["--help"],
        "sql, on the filings": [
            "sql",
            corpus,
            "SELECT count(*) FROM facts WHERE doc_id = '3m_2018_10k'",
        ],
        "search, on the filings": ["search", corpus, questions[0]],
    }.items():
        seconds = typical([RNSR, *arguments], 21)
        report(
            f"rnsr {name}",
            f"{1e3 * seconds:.0f} ms",
            f"{seconds / floor:.1f}x Python's {1e3 * floor:.0f} ms",
        )
    with Corpus(corpus) as opened:
        times = sorted(median_seconds(lambda q=q: opened.search(q), 3) for q in questions)
    report(
        "a search in a warm process",
        f"median {1e3 * times[len(times) // 2]:.0f} ms",
        f"slowest {1e3 * times[-1]:.0f} ms",
    )


def scores(data: Path, scratch: Path, scorer: Path) -> None:
    suites = {
        "icdar": "icdar2013",
        "invoices": "invoices",
        "filings": "filings",
        "outline": "reports",
        "search": "filings",
    }
    for suite, name in suites.items():
        command = [
            sys.executable,
            scorer,
            suite,
            _corpus(data, scratch, name),
            data / name,
            "--rnsr",
            RNSR,
        ]
        report(f"score: {suite}", subprocess.check_output(command, text=True).strip())
