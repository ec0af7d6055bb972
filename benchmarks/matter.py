"""For each sum over the example matter: one SQL statement, against top-12 BM25 retrieval."""

import json
from pathlib import Path

from benchmarks.timing import report
from rnsr_pipeline import ingest
from rnsr_query import Corpus, load_settings

EXAMPLES = Path(__file__).parents[1] / "examples"
TOP = 12


def sums(scratch: Path) -> None:
    lines = (EXAMPLES / "matter-questions.jsonl").read_text(encoding="utf-8").splitlines()
    settings = load_settings(cache_dir=str(scratch / "cache"))
    with Corpus(
        ingest(EXAMPLES / "matter", scratch / "sums.db", settings=settings).corpus
    ) as corpus:
        for known in (question for question in map(json.loads, lines) if "sql" in question):
            seen = {hit.path for hit in corpus.search(known["question"], TOP, rung=2)}
            needed = set(known["evidence"])
            result = " and ".join(" ".join(map(str, row)) for row in corpus.sql(known["sql"]).rows)
            found = f"the top {TOP} pages have {len(needed & seen)} of its {len(needed)} documents"
            report(known["question"], f"{result}, known to be {known['answer']}", found)
