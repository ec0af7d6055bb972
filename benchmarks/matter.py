"""For each sum over the example matter: one SQL statement, against top-12 BM25 retrieval.

python -m benchmarks.matter
"""

import json
import tempfile
from pathlib import Path

from rnsr_pipeline import ingest
from rnsr_query import Corpus

EXAMPLES = Path(__file__).parents[1] / "examples"
TOP = 12


def main() -> None:
    lines = (EXAMPLES / "matter-questions.jsonl").read_text(encoding="utf-8").splitlines()
    print(
        f"| Question | Known | SQL gives | Documents needed | In BM25's top {TOP} |"
        "\n|---|---|---|---|---|"
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        Corpus(ingest(EXAMPLES / "matter", Path(scratch, "matter.db")).corpus) as corpus,
    ):
        for known in (question for question in map(json.loads, lines) if "sql" in question):
            seen = {hit.path for hit in corpus.search(known["question"], TOP, rung=2)}
            needed = set(known["evidence"])
            ((result,),) = corpus.sql(known["sql"]).rows
            cells = known["question"], known["answer"], result, len(needed), len(needed & seen)
            print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
