"""Print every figure of docs/benchmarks.md beside its peer or floor.

pip install -r benchmarks/requirements.txt
python -m benchmarks DATA SCORE.py [PART...]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import changed_digits, filings, generated, matter, peers, scans


def main() -> None:
    parts = {
        "ingest": lambda: filings.ingest(args.data, scratch),
        "starting": lambda: filings.starting(args.data, scratch),
        "scores": lambda: filings.scores(args.data, scratch, args.scorer),
        "interfaces": lambda: filings.interfaces(args.data, scratch),
        "shapes": lambda: generated.shapes(scratch),
        "scale": lambda: generated.scale(scratch),
        "sensor": lambda: generated.sensor(scratch),
        "loop": lambda: generated.loop(scratch),
        "digits": lambda: changed_digits.changed_digits(args.data, scratch),
        "sums": lambda: matter.sums(scratch),
        "scans": lambda: scans.scans(args.data, scratch),
        "peers": lambda: peers.accuracy(args.data, args.scorer),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "data", type=Path, help="holds filings/, icdar2013/, invoices/ and reports/"
    )
    parser.add_argument("scorer", type=Path)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    parser.add_argument(
        "--inputs", type=Path, help="keep generated inputs and corpora in this folder"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.inputs or Path(temporary)
        scratch.mkdir(exist_ok=True)
        for name in args.parts or parts:
            parts[name]()


if __name__ == "__main__":
    main()
