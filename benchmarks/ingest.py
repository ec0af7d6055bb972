"""A cold ingest of a folder of PDFs, beside bare pdfium text extraction in the same run.

python -m benchmarks.ingest FOLDER [-o corpus.db]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import RNSR, measure
from rnsr_query import Corpus

FLOOR = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        text = page.get_textpage()
        text.get_text_range()
        text.close()
        page.close()
"""


def report_corpus(corpus: Corpus) -> None:
    text = corpus.sql("SELECT sum(length(CAST(text AS BLOB))) FROM pages").rows[0][0]
    size = corpus.path.stat().st_size
    print(f"corpus: {size / 1e6:.0f} MB, {size / text:.1f}x its page text")
    trust = corpus.manifest["tables_by_trust"]
    checkable = trust["trusted"] + trust["untrusted"]
    print(
        f"tables: {trust}; {trust['trusted'] / (checkable or 1):.1%} of the checkable are trusted"
    )
    share = corpus.sql("SELECT avg(covered) FROM facts WHERE trust = 'trusted'").rows[0][0]
    print(f"figures in trusted tables that a check covers: {share or 0:.1%}")
    for relation in ("chunks", "cells", "fields"):
        wrong, total = corpus.sql(
            "SELECT sum(substr(p.text, char_start + 1, char_end - char_start) != x.text), count(*)"
            f" FROM {relation} x JOIN pages p USING (doc_id, page)"
        ).rows[0]
        print(f"{relation} whose range is not exactly their text: {wrong} of {total:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="keep the corpus here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output, cache = Path(scratch, "corpus.db"), Path(scratch, "cache")
        command = [RNSR, "ingest", args.folder, "-o", output, "--no-ocr"]
        floor = measure([sys.executable, "-c", FLOOR, args.folder])
        cold, warm = measure(command, cache), measure(command, cache)
        with Corpus(output) as corpus:
            pages = corpus.manifest["pages"]
            print(f"bare pdfium text: {floor.core_seconds:.1f} core-seconds for {pages:,} pages")
            print(
                f"cold ingest: {cold.seconds:.1f} s, {pages / cold.seconds:.0f} pages a second,"
                f" {cold.core_seconds:.1f} core-seconds"
                f" ({cold.core_seconds / floor.core_seconds:.1f}x),"
                f" largest process {cold.megabytes:.0f} MB"
            )
            print(f"unchanged: {warm.seconds:.2f} s")
            report_corpus(corpus)
        if args.output:
            args.output.write_bytes(output.read_bytes())


if __name__ == "__main__":
    main()
