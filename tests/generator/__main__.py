"""Generate a range of seeds, ingest them as one folder and print the scores."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from rnsr_pipeline import ingest
from tests.generator import report
from tests.generator.contents import SETS
from tests.generator.samples import make_sample
from tests.generator.scoring import score_corpus


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.generator", description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the files and the corpus")
    parser.add_argument(
        "--misprint", action="store_true", help="misprint grand totals; skip tables without one"
    )
    parser.add_argument("--heading", metavar="TEXT", help="the main amount column's heading")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    args = parser.parse_args()

    seeds = range(args.first_seed, args.first_seed + args.count)
    samples = [make_sample(args.set, seed, args.misprint, args.heading) for seed in seeds]
    if args.misprint:
        samples = [sample for sample in samples if "misprint" in sample.features]
    if not samples:
        parser.error("these seeds give no table to score")
    with TemporaryDirectory() as scratch:
        home = args.keep or Path(scratch)
        folder = home / "files"
        if others := {path.name for path in folder.glob("*")} - {s.name for s in samples}:
            parser.error(f"{folder} holds files of another run, such as {min(others)}")
        folder.mkdir(parents=True, exist_ok=True)
        for sample in samples:
            (folder / sample.name).write_bytes(sample.content)
        scores = score_corpus(ingest(folder, home / "corpus.db").corpus, samples)
    print(report.summary(scores))
    if args.verbose:
        print(f"\n{report.misses(scores)}")


if __name__ == "__main__":
    main()
