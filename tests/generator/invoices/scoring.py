"""Compare a corpus's trade documents with the truth of the samples that it was made from."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from rnsr_query import open_corpus
from tests.generator.invoices.model import cents
from tests.generator.invoices.samples import Sample

NAMES = ("issuer", "recipient")
AMOUNTS = ("subtotal", "tax", "total")
VALUES = ("kind", *NAMES, "number", "order_number", "date", "currency", *AMOUNTS)
COLUMNS = ("doc_id", "page_start", "page_end", "status", *VALUES)
FIELDS = (*VALUES, "pages", "lines")


@dataclass(frozen=True)
class Score:
    """How one document of a sample was read. `got` is empty if it was not found."""

    sample: Sample
    wanted: dict
    got: dict

    @property
    def is_proved(self) -> bool:
        return self.got.get("status") == "proved"

    def is_right(self, field: str) -> bool:
        if not self.got:
            return False
        wanted, got, kind = self.wanted[field], self.got[field], self.wanted["kind"]
        if field == "pages" and wanted is None:
            return True
        # An order's own number is fairly called its order number too.
        if field == "order_number" and kind == "order" and got == self.wanted["number"]:
            return True
        return comparable(field, wanted, kind) == comparable(field, got, kind)


def comparable(field: str, value, kind: str):
    if field == "lines":
        return sorted(comparable("total", amount, kind) for amount in value if amount is not None)
    if field == "tax":
        value = value or 0
    if value is None:
        return None
    if field in AMOUNTS:
        amount = cents(Decimal(str(value)))
        return abs(amount) if kind == "credit_note" else amount
    if field in NAMES:
        return "".join(filter(str.isalnum, value.casefold()))
    return str(value)


def truth(sample: Sample) -> list[dict]:
    """What should be read from each document of a sample."""
    return [
        {field: getattr(invoice, field) for field in VALUES}
        | {
            "issuer": invoice.issuer.name,
            "recipient": invoice.recipient and invoice.recipient.name,
            "pages": sample.pages and sample.pages[n],
            "lines": [line.amount for line in invoice.lines],
        }
        for n, invoice in enumerate(sample.invoices)
    ]


def read_documents(corpus, sample: Sample) -> list[dict]:
    query = (
        f"SELECT {', '.join(f't.{column}' for column in COLUMNS)} FROM trade_documents t"
        " JOIN documents d ON d.doc_id = t.doc_id WHERE d.path = ? ORDER BY t.page_start"
    )
    found = [dict(zip(COLUMNS, row, strict=True)) for row in corpus.sql(query, [sample.name]).rows]
    for document in found:
        first, last = document["pages"] = document["page_start"], document["page_end"]
        query = "SELECT page, amount FROM trade_lines WHERE doc_id = ?"
        lines = corpus.sql(query, [document["doc_id"]]).rows
        document["lines"] = [
            amount for page, amount in lines if len(found) == 1 or first <= page <= last
        ]
    return found


def score_corpus(
    path: Path, samples: list[Sample]
) -> tuple[list[Score], list[tuple[Sample, dict]]]:
    """A score for each true document, and the documents that were read but do not exist."""
    scores, extras = [], []
    with open_corpus(path) as corpus:
        for sample in samples:
            unmatched = read_documents(corpus, sample)
            for wanted in truth(sample):
                got = next((each for each in unmatched if starts_within(each, wanted)), {})
                if got:
                    unmatched.remove(got)
                scores.append(Score(sample, wanted, got))
            extras += [(sample, got) for got in unmatched]
    return scores, extras


def starts_within(got: dict, wanted: dict) -> bool:
    return not wanted["pages"] or wanted["pages"][0] <= got["page_start"] <= wanted["pages"][1]


def share_right(scores: list[Score], field: str) -> float:
    return sum(score.is_right(field) for score in scores) / len(scores)


def summary(scores: list[Score], extras: list[tuple[Sample, dict]]) -> str:
    figures = {
        "documents": len(scores),
        "not found": sum(not score.got for score in scores),
        "extra": len(extras),
        **{field: f"{share_right(scores, field):.3f}" for field in FIELDS},
        "proved": f"{sum(score.is_proved for score in scores) / len(scores):.3f}",
        "wrong and proved": sum(s.is_proved and not s.is_right("total") for s in scores),
        "extra and proved": sum(got["status"] == "proved" for _, got in extras),
    }
    return "\n".join(f"{name:<18}{figure:>7}" for name, figure in figures.items())


def misses(scores: list[Score], extras: list[tuple[Sample, dict]]) -> str:
    lines = []
    for score in scores:
        where = f"seed {score.sample.seed}, {score.sample.name}"
        if not score.got:
            lines.append(f"{where}: {score.wanted['kind']} {score.wanted['number']} not found")
            continue
        lines += [
            f"{where}, {score.got['status']}: {field}: wanted {shown(score.wanted[field])},"
            f" got {shown(score.got[field])}"
            for field in FIELDS
            if not score.is_right(field)
        ]
    lines += [
        f"seed {sample.seed}, {sample.name}, {got['status']}: an extra {got['kind']} on page"
        f" {got['page_start']} with total {got['total']}"
        for sample, got in extras
    ]
    return "\n".join(lines)


def shown(value) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)
