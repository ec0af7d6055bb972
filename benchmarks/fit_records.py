"""Fit the weights of labelled values and invoices again, and print those that change.

They are fitted on generated invoices, so check a new weight on real ones before it goes into
`rnsr_pipeline/records/weights.py`.
"""

import argparse

from msgspec.structs import asdict

from benchmarks.fitting import fit
from rnsr_pipeline.model.document import Document
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.records import weights
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_pipeline.sources.formats import reader_for
from rnsr_pipeline.text.pages import lay_out
from tests.generator.invoices import Sample, make
from tests.generator.invoices.scoring import FIELDS, Score, truth

WRONG_AND_PROVED, WRONG_TOTAL, UNPROVED = 30, 6, 2  # any other wrong value costs 1
TABLES = ("PAIR", "TITLE", "NUMBER", "DATE", "ISSUER", "RECIPIENT", "LINES", "TOTAL")


def loss(sample: Sample, document: Document) -> int:
    read, wanted = read_trade(document), truth(sample)
    cost = WRONG_TOTAL * abs(len(read) - len(wanted))
    for found, want in zip(read, wanted, strict=False):
        pages, lines = (found.page_start, found.page_end), [line.amount for line in found.lines]
        score = Score(sample, want, asdict(found) | {"pages": pages, "lines": lines})
        cost += sum(not score.is_right(field) for field in FIELDS)
        if not score.is_right("total"):
            cost += WRONG_AND_PROVED if score.is_proved else WRONG_TOTAL
        cost += UNPROVED * (not score.is_proved)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--only", choices=TABLES, action="append", help="fit just these weights")
    args = parser.parse_args()
    samples = map(make, range(args.first_seed, args.first_seed + args.count))
    examples = [(s, lay_out(by_format.read(reader_for(s.name), s.content))) for s in samples]

    def total_loss() -> int:
        return sum(loss(*example) for example in examples)

    least = total_loss()
    print(f"{len(examples):,} files, loss {least}")
    for name in args.only or TABLES:
        print(name)
        least = fit(getattr(weights, name), total_loss, least)


if __name__ == "__main__":
    main()
