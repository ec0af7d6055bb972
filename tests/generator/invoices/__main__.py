"""Generate trade documents for a range of seeds, ingest them as one folder and print the scores."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from rnsr_pipeline import ingest
from rnsr_query.settings import load_settings
from tests.generator.invoices.samples import Sample, make
from tests.generator.invoices.scoring import misses, score_corpus, summary, truth


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.generator.invoices", description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the files and the corpus")
    parser.add_argument("--write-only", action="store_true", help="write the files and their truth")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    args = parser.parse_args()
    if args.write_only and not args.keep:
        parser.error("--write-only needs --keep DIR")
    if args.count < 1:
        parser.error("count must be at least 1")

    samples = [make(seed) for seed in range(args.first_seed, args.first_seed + args.count)]
    with TemporaryDirectory() as scratch:
        home = args.keep or Path(scratch)
        folder = home / "files"
        if others := {path.name for path in folder.glob("*")} - {s.name for s in samples}:
            parser.error(f"{folder} holds files of another run, such as {min(others)}")
        write(samples, folder, home / "truth.jsonl")
        if args.write_only:
            return
        result = ingest(folder, home / "corpus.db", settings=load_settings(ocr=False))
        scores, extras = score_corpus(result.corpus, samples)
    print(summary(scores, extras))
    if args.verbose:
        print(f"\n{misses(scores, extras)}")


def write(samples: list[Sample], folder: Path, truth_path: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with truth_path.open("w", encoding="utf-8") as truth_file:
        for sample in samples:
            (folder / sample.name).write_bytes(sample.content)
            source = {"path": sample.name, "seed": sample.seed, "language": sample.language}
            for document in truth(sample):
                print(json.dumps(source | document, default=str), file=truth_file)


if __name__ == "__main__":
    main()
