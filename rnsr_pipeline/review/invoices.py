"""Accept or correct what was read from an invoice, or withdraw that review."""

import re
from datetime import UTC, datetime
from typing import Any, get_args

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.records.trade.model import Kind, TradeDocument
from rnsr_pipeline.records.trade.read import read_trade
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.trade_reviews import (
    VALUES,
    TradeReview,
    change_trade_reviews,
    load_trade_reviews,
    positions,
    trade_review_files,
)
from rnsr_query.errors import RnsrError
from rnsr_query.values.currencies import currency_named
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import read_figure

_AMOUNTS = ("subtotal", "tax", "total", "balance_due")
_LINE = re.compile(r"line[ _]?(\d+)")


def document_job(plan: Plan, document: str) -> Job | None:
    """By its id or its path. A copy stands for its original."""
    named = {
        e.duplicate_of or e.doc_id for e in plan.entries if document in (e.doc_id, e.file.path)
    }
    return next((job for doc_id, job in plan.jobs() if doc_id in named), None)


class InvoiceUnderReview:
    def __init__(self, plan: Plan, job: Job, number: int | None) -> None:
        """`number` says which of several in the file, counting from 1."""
        self.plan, self.job, self._sha256 = plan, job, job.file.sha256 or ""
        try:
            read = read_trade(job.run(PARSED))
        except Unreadable as error:
            raise RnsrError(f"{job.file.path} is not as it was when ingested: {error}") from error
        if (number is None and read[1:]) or (number or 1) > max(1, len(read)):
            listed = "; ".join(
                f"{n} is {t.number or 'one'} on page {t.page_start}" for n, t in enumerate(read, 1)
            )
            raise RnsrError(f"{job.file.path} holds {len(read)}, so give --nth: {listed}")
        self._as_read = read[(number or 1) - 1] if read else None
        self._key = positions(read)[(number or 1) - 1] if read else (1, 0)
        stored = load_trade_reviews(self._sha256, job.settings)
        self._review = next(filter(self._is_own, stored), None)

    def _is_own(self, review: TradeReview) -> bool:
        return (review.page, review.position) == self._key

    def decide(self, changes: dict[str, str], by: str, note: str) -> list[str]:
        """With no changes, it is accepted as it stands. Returns what changes, in words."""
        found, earlier = self._as_read or TradeDocument(1, 1, "invoice"), self._review
        as_read = {name: getattr(found, name) for name in VALUES}
        values = dict(earlier.values if earlier and earlier.values else as_read)
        amounts, said = dict(earlier.line_amounts if earlier else {}), []
        for name, text in changes.items():
            if line := _LINE.fullmatch(name):
                if not 0 < int(line[1]) <= len(found.lines):
                    raise RnsrError(f"there is no line {line[1]}; {len(found.lines)} were read")
                amounts[int(line[1])] = _amount(name, text) if text else None
                read = found.lines[int(line[1]) - 1].amount
                said.append(f"line {line[1]}: {read} is now {text or 'gone'}")
            else:
                was, values[name] = values.get(name), _value(name, text)
                said.append(
                    f"{name}: {'nothing' if was is None else was} is now {text or 'nothing'}"
                )
        if values["kind"] and values["total"] is None:
            raise RnsrError("it has no total; give --set total=AMOUNT, or --set kind=none")
        parts = [values["subtotal"], values["tax"] or 0]
        if changes and values["kind"] and _adds_up(as_read) and not _adds_up(values):
            said.append(
                f"its subtotal and tax, {parts[0]} and {parts[1]}, no longer give its total"
            )
        changed = [name for name in VALUES if values[name] != as_read[name]]
        review = TradeReview(
            *self._key,
            values if values["kind"] else None,
            changed + [f"line {number}" for number in sorted(amounts)],
            amounts,
            by=by,
            at=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
            note=note,
            corpus=self.plan.target.output.resolve().as_uri(),
            place=self.plan.drive.uri_of(self.job.file),
            sha256=self._sha256,
        )
        self._store([review])
        return said

    def withdraw(self) -> int:
        """Its own review, and those made before its file was edited. Returns how many."""
        self._store([])
        count, place = int(self._review is not None), self.plan.drive.uri_of(self.job.file)
        held = {file.sha256 for file in self.plan.drive.files}
        for sha256 in {path.name[:64] for path in trade_review_files(self.job.settings)} - held:
            stored = load_trade_reviews(sha256, self.job.settings)
            if lapsed := sum(review.place == place for review in stored):
                count += lapsed
                change_trade_reviews(
                    sha256, lambda all: [r for r in all if r.place != place], self.job.settings
                )
        return count

    def _store(self, reviews: list[TradeReview]) -> None:
        def change(stored: list[TradeReview]) -> list[TradeReview]:
            return [review for review in stored if not self._is_own(review)] + reviews

        change_trade_reviews(self._sha256, change, self.job.settings)


def _value(name: str, text: str) -> str | float | None:
    if name not in VALUES:
        raise RnsrError(
            f"{name!r} cannot be set; the names are {', '.join(VALUES)} and line1, line2..."
        )
    if name == "kind":
        kind = text.lower().replace(" ", "_")
        if kind not in (*get_args(Kind), "none"):
            raise RnsrError(f"kind is one of {', '.join(get_args(Kind))} and none")
        return None if kind == "none" else kind
    if not text:
        return None
    if name in _AMOUNTS:
        return _amount(name, text)
    if name.endswith("date"):
        if not (day := (date := read_date(text)) and date.iso(date.proves)):
            raise RnsrError(f"{name} must be a date that reads only one way, such as 2025-03-04")
        return day
    if name == "currency":
        if (code := currency_named(text)) in (None, "$"):
            raise RnsrError(f"{text!r} names no one currency; give a code such as EUR")
        return code
    return text


def _adds_up(values: dict[str, Any]) -> bool:
    subtotal, tax, total = (values[name] or 0 for name in ("subtotal", "tax", "total"))
    return round(subtotal + tax - total, 2) == 0


def _amount(name: str, text: str) -> float:
    figure = read_figure(text)
    if not figure or figure.ambiguous or not (number := figure.reading(figure.proves or ".")):
        raise RnsrError(f"{name} must be an amount that reads only one way, such as 1250.00")
    return number.value * figure.scale
