"""Real invoices, read with no OCR and no model, beside other readers in the same run.

pip install -r benchmarks/requirements.txt
python -m benchmarks.invoices FOLDER TRUTH

The peers get the benefit of each doubt: their imports are not timed, any amount that invoice2data
gives may be the subtotal, and a table's column may go on in the other tables of its width.
"""

import argparse
import json
import logging
import os
import sqlite3
import sys
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import peers
from benchmarks.filings import FLOOR
from benchmarks.timing import RNSR, measure, report

TABLE_PEERS = {
    "pymupdf4llm": peers.by_pymupdf4llm,
    "camelot": peers.by_camelot,
    "liteparse": peers.by_liteparse,
}
Truth = list[dict[str, Any]]


class Reading(NamedTuple):
    subtotals: list[Any]
    numbers: list[Any]


def by_rnsr(corpus: Path) -> dict[str, Reading]:
    """The first trade document of each file. Its number may be the order's."""
    query = """
        SELECT file.path, subtotal, number, order_number
        FROM trade_documents JOIN documents read USING (doc_id)
        JOIN documents file ON file.sha256 = read.sha256 ORDER BY trade_id DESC"""
    with closing(sqlite3.connect(corpus)) as db:
        rows = db.execute(query).fetchall()
    return {path: Reading([subtotal], numbers) for path, subtotal, *numbers in rows}


def by_invoice2data(folder: Path) -> tuple[dict[str, Reading], float]:
    """The files that a built-in template matched, and the core-seconds, with any pdftotext's."""
    from invoice2data import extract_data
    from invoice2data.extract.loader import read_templates

    logging.getLogger("invoice2data").setLevel(logging.CRITICAL)
    started, templates, readings = sum(os.times()[:4]), read_templates(), {}
    for path in sorted(folder.glob("*.pdf")):
        if found := extract_data(str(path), templates):
            amounts = [value for name, value in found.items() if name.startswith("amount")]
            readings[path.name] = Reading(amounts, [found.get("invoice_number")])
    return readings, sum(os.times()[:4]) - started


def shares_right(readings: dict[str, Reading], truth: Truth) -> str:
    read = [(want, readings.get(want["path"], Reading([], []))) for want in truth]
    subtotals = (want["subtotal"] in got.subtotals for want, got in read)
    numbers = (
        _squashed(want["number"]) in map(_squashed, got.numbers)
        for want, got in read
        if "number" in want
    )
    return f"subtotal {_share(subtotals)}  number {_share(numbers)}"


def share_with_a_column(corpus: Path, truth: Truth) -> str:
    with closing(sqlite3.connect(corpus)) as db:
        share = _share(
            any(_adds_up(column, want) for column in _columns(db, want["path"])) for want in truth
        )
    return f"a column adds up {share}"


def _columns(db: sqlite3.Connection, path: str) -> Iterator[list[int]]:
    """In cents: those of each table, and of all the tables of one width together."""
    query = """
        SELECT table_name, max(col) OVER (PARTITION BY table_name), col, value
        FROM cells WHERE doc_id = (SELECT doc_id FROM documents WHERE path = ?)"""
    columns: dict[tuple[str | int, int], list[int]] = defaultdict(list)
    for table, width, col, value in db.execute(query, (path,)):
        for owner in (table, width) if value else ():
            columns[owner, col].append(round(100 * value))
    yield from columns.values()


def _adds_up(column: list[int], want: dict[str, Any]) -> bool:
    """The subtotal may be printed in the column too. Alone, it will do only if it has no items."""
    subtotal = round(100 * want["subtotal"])
    items = [cents for cents in column if cents != subtotal]
    return sum(items) == subtotal or (not items and not want.get("itemised"))


def _squashed(number: object) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(number or "")).lower()))


def _share(marks: Iterable[bool]) -> str:
    counted = list(marks)
    return f"{sum(counted) / len(counted):.3f}" if counted else "n/a"


def compare(folder: Path, truth: Truth, table_peer: str, rounds: int, scratch: Path) -> None:
    """Our time and pdfium's are medians of rounds of both, since a machine's speed drifts."""
    corpus, floors, ingests = scratch / "rnsr.db", [], []
    for _ in range(rounds):
        corpus.unlink(missing_ok=True)
        floors.append(measure([sys.executable, "-c", FLOOR, folder]).core_seconds)
        ingest = [RNSR, "ingest", folder, "--include", "*.pdf", "-o", corpus, "--no-ocr"]
        ingests.append(measure(ingest).core_seconds)
    floor = sorted(floors)[rounds // 2]

    def show(name: str, seconds: float, *scores: str) -> None:
        report(name, f"{seconds:6.2f} core-s, {seconds / floor:5.1f}x", "  ".join(scores))

    show(f"bare pdfium text of {len(truth)} documents", floor)
    ours = shares_right(by_rnsr(corpus), truth), share_with_a_column(corpus, truth)
    show("rnsr", sorted(ingests)[rounds // 2], *ours)
    readings, seconds = by_invoice2data(folder)
    show("invoice2data", seconds, shares_right(readings, truth), f"{len(readings)} matched")
    import_module(table_peer)
    seconds = peers.write_peer_corpus(TABLE_PEERS[table_peer], folder, scratch / "peer.db")
    show(table_peer, seconds, share_with_a_column(scratch / "peer.db", truth))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds the PDFs")
    parser.add_argument(
        "truth", type=Path, help="holds trade.jsonl: each file's path, subtotal, number, itemised"
    )
    parser.add_argument("--table-peer", choices=TABLE_PEERS, default="pymupdf4llm")
    parser.add_argument("--rounds", type=int, default=3, help="of pdfium and of the ingest")
    args = parser.parse_args()
    truth = list(map(json.loads, (args.truth / "trade.jsonl").read_text().splitlines()))
    if missing := [want["path"] for want in truth if not (args.folder / want["path"]).exists()]:
        parser.error(f"{args.folder} lacks {len(missing)} of the files, such as {missing[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        compare(args.folder, truth, args.table_peer, max(1, args.rounds), Path(scratch))


if __name__ == "__main__":
    main()
