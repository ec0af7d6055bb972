"""The invoices of a corpus and their kin, once they have been compared with each other."""

from typing import Any

from msgspec.structs import astuple

from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.records.trade.ledger import Entry, reconcile
from rnsr_pipeline.records.trade.model import Place
from rnsr_pipeline.steps.trade import TRADE
from rnsr_pipeline.steps.trade_reviews import VALUES


def ledger_of(plan: Plan) -> tuple[list[Entry], list[tuple[Entry, Entry, str]]]:
    """Every trade document, and the suspicious pairs."""
    ids = {entry.file.path: entry.duplicate_of or entry.doc_id for entry in plan.entries}
    entries = [
        Entry(trade_id, doc_id, ids.get(job.file.parent or ""), found)
        for doc_id, job in plan.jobs()
        for trade_id, found in enumerate(job.take(TRADE), plan.first_ids[doc_id])
    ]
    return entries, reconcile(entries)


def write_trade(writer: Writer, plan: Plan) -> None:
    entries, pairs = ledger_of(plan)
    documents, lines, places = [], [], []
    for entry in entries:
        found, later, key = entry.found, entry.replaced_by, (entry.trade_id, entry.doc_id)
        documents.append(
            (
                *(*key, found.page_start, found.page_end),
                *(getattr(found, name) for name in VALUES),
                *(found.status, found.reason, later and later.doc_id, len(found.lines)),
            )
        )
        lines += [
            (*key, n, *astuple(line)[:-1], found.currency, *_place(line.place))
            for n, line in enumerate(found.lines, 1)
        ]
        places += [(*key, name, *_place(place)) for name, place in found.places.items()]
    writer.insert("trade_documents", documents)
    writer.insert("trade_lines", lines)
    writer.insert("trade_places", places)
    writer.insert(
        "trade_pairs",
        [(first.trade_id, other.trade_id, reason, 1) for first, other, reason in pairs]
        + [
            (e.replaced_by.trade_id, e.trade_id, e.why_replaced, 0)
            for e in entries
            if e.replaced_by
        ],
    )
    writer.insert("lapsed_reviews", plan.lapsed_trade_reviews)


def _place(place: Place) -> tuple[Any, ...]:
    return place.page, place.char_start, place.char_end, box_text(place.box)


def box_text(box: tuple[float, ...] | None) -> str | None:
    return f"[{','.join([str(round(edge, 1)) for edge in box])}]" if box else None
