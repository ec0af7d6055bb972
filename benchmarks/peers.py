"""Table accuracy beside other extractors, on the same pages in the same run.

Filings are a seeded sample of the pages that have rows. A peer's figures are read by our number
parser, so it is scored on structure alone.
"""

import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from benchmarks.timing import RNSR, measure
from rnsr_query.values.numbers import DecimalMark, majority_mark, read_figure

Tables = Iterator[tuple[int, list[list[str]]]]  # each with its page


def markdown_tables(page: int, text: str) -> Tables:
    for block in re.findall(r"(?m)(?:^\|.*\n?)+", text):
        lines = [line for line in block.splitlines() if not re.fullmatch(r"[-|: ]+", line)]
        cleaned = [re.sub(r"\*\*|~~|</?\w+>|\\|(?<!\w)_|_(?!\w)", " ", line) for line in lines]
        yield page, [[" ".join(cell.split()) for cell in line.split("|")[1:-1]] for line in cleaned]


def by_pymupdf4llm(path: Path) -> Tables:
    import pymupdf4llm

    for page, chunk in enumerate(
        pymupdf4llm.to_markdown(str(path), page_chunks=True, use_ocr=False), 1
    ):
        yield from markdown_tables(page, chunk["text"])


def by_camelot(path: Path) -> Tables:
    import camelot

    for table in camelot.read_pdf(str(path), pages="all", flavor="stream", suppress_stdout=True):
        yield int(table.page), table.data


def by_liteparse(path: Path) -> Tables:
    from liteparse import LiteParse

    for page in (
        LiteParse(ocr_enabled=False, output_format="markdown", quiet=True).parse(path).pages
    ):
        yield from markdown_tables(page.page_num, page.markdown)


def write_peer_corpus(extract: Callable[[Path], Tables], folder: Path, output: Path) -> float:
    """As much of a corpus as the scorer reads. Returns the extractor's core-seconds."""
    spent = 0.0
    with closing(sqlite3.connect(output)) as db, db:
        db.executescript(
            "CREATE TABLE documents (doc_id, path);"
            " CREATE TABLE source_tables (doc_id, table_name, trust);"
            " CREATE TABLE cells"
            " (doc_id, table_name, row, col, row_span, col_span, text, value, page)"
        )
        for doc, path in enumerate(sorted(folder.glob("*.pdf"))):
            started = time.process_time()
            tables = [table for table in extract(path) if any(table[1])]
            spent += time.process_time() - started
            db.execute("INSERT INTO documents VALUES (?, ?)", (doc, path.name))
            for number, (page, rows) in enumerate(tables):
                write_table(db, doc, f"t_{doc}_{number}", page, rows)
    return spent


def write_table(
    db: sqlite3.Connection, doc: int, name: str, page: int, rows: list[list[str]]
) -> None:
    figures = filter(None, (read_figure(text) for row in rows for text in row))
    mark: DecimalMark = majority_mark(figure.proves for figure in figures) or "."
    width = max(map(len, rows))
    db.execute("INSERT INTO source_tables VALUES (?, ?, 'unchecked')", (doc, name))
    db.execute(f"CREATE TABLE {name} ({', '.join(f'c{col}' for col in range(width))})")
    for row, texts in enumerate(rows):
        values: list[float | None] = [None] * width
        for col, text in enumerate(texts):
            figure = read_figure(text.rstrip("$ ") + ")" * (text.count("(") > text.count(")")))
            reading = figure and figure.reading(mark)
            values[col] = reading.value if reading and col else None
            cell = doc, name, row, col, text, values[col], page
            db.execute("INSERT INTO cells VALUES (?, ?, ?, ?, 1, 1, ?, ?, ?)", cell)
        db.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * width)})", values)


def sample_filings(source: Path, target: Path, count: int) -> None:
    truth = list(map(json.loads, (source / "rows.jsonl").read_text().splitlines()))
    chosen = sorted(random.Random(0).sample(sorted({(r["doc"], r["page"]) for r in truth}), count))
    target.mkdir()
    renumbered = {}
    for doc in dict(chosen):
        pages = [page for name, page in chosen if name == doc]
        pdf = pdfium.PdfDocument.new()
        pdf.import_pages(pdfium.PdfDocument(source / f"{doc}.pdf"), [page - 1 for page in pages])
        pdf.save(target / f"{doc}.pdf")
        renumbered |= {(doc, page): number for number, page in enumerate(pages, 1)}
    kept = [
        r | {"page": renumbered[key]} for r in truth if (key := (r["doc"], r["page"])) in renumbered
    ]
    (target / "rows.jsonl").write_text("\n".join(map(json.dumps, kept)))


def accuracy(data: Path, scorer: Path, pages: int = 150) -> None:
    peers = {
        "rnsr": None,
        "liteparse": by_liteparse,
        "camelot": by_camelot,
        "pymupdf4llm": by_pymupdf4llm,
    }
    with tempfile.TemporaryDirectory() as scratch:
        filings = Path(scratch, "filings")
        sample_filings(data / "filings", filings, pages)
        suites = {"icdar": data / "icdar2013", "invoices": data / "invoices", "filings": filings}
        for name, extract in peers.items():
            scores = {}
            for suite, folder in suites.items():
                corpus = Path(scratch, f"{name}-{suite}.db")
                if extract:
                    seconds = write_peer_corpus(extract, folder, corpus)
                else:
                    seconds = measure(
                        [RNSR, "ingest", folder, "-o", corpus, "--no-ocr"]
                    ).core_seconds
                command = [sys.executable, scorer, suite, corpus, folder]
                scores |= json.loads(subprocess.check_output(command))
            shown = "  ".join(
                f"{key} {scores[key]:.3f}" for key in ("f1", "rows", "facts", "summable")
            )
            print(f"{name:12} {shown}  {1000 * seconds / pages:.0f} ms a filing page", flush=True)
