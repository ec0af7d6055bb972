"""A person's word on an invoice. It is kept by the file's hash, beside the reviews of tables."""

from collections.abc import Callable
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.records.trade.model import TradeDocument
from rnsr_pipeline.steps.reviews import reviews_folder
from rnsr_query.errors import RnsrError
from rnsr_query.format.files import private_folder, write_atomically
from rnsr_query.settings import Settings

SUFFIX = ".invoices.json"
VALUES = (
    *("kind", "issuer", "recipient", "number", "order_number", "date", "due_date", "currency"),
    *("subtotal", "tax", "total", "balance_due"),
)


class TradeReview(Struct):
    """What a reviewer passed is the values that they saw, and not whatever is read later."""

    page: int
    position: int  # among the documents that start on that page
    values: dict[str, str | float | None] | None  # None if it is no trade document
    changed: list[str]
    line_amounts: dict[int, float | None]  # by the line's number; None for one that is no line
    by: str
    at: str
    note: str
    corpus: str  # the URIs of the corpus that it was made in, and of the file
    place: str
    sha256: str

    @property
    def contents(self) -> list[str]:
        return [self.sha256]

    @property
    def places(self) -> dict[str, str]:
        return {self.place: self.sha256}

    @property
    def said(self) -> str:
        return f"{'corrected' if self.changed else 'accepted'} by {self.by} on {self.at}"

    @property
    def lapse(self) -> str:
        return (
            f"the file has changed since its invoice was {self.said}, so that review is not applied"
        )


def trade_review_files(settings: Settings) -> list[Path]:
    return sorted(reviews_folder(settings).glob(f"[0-9a-f]*{SUFFIX}"))


def load_trade_reviews(sha256: str, settings: Settings) -> list[TradeReview]:
    path = reviews_folder(settings) / f"{sha256}{SUFFIX}"
    try:
        return (
            msgspec.json.decode(path.read_bytes(), type=list[TradeReview]) if path.exists() else []
        )
    except msgspec.DecodeError as error:
        raise RnsrError(f"{path} is damaged: {error}") from error


def change_trade_reviews(
    sha256: str, change: Callable[[list[TradeReview]], list[TradeReview]], settings: Settings
) -> None:
    path = reviews_folder(settings) / f"{sha256}{SUFFIX}"
    with FileLock(private_folder(settings.data) / "reviews.lock"):
        if reviews := change(load_trade_reviews(sha256, settings)):
            write_atomically(path, msgspec.json.format(msgspec.json.encode(reviews)), durable=True)
        else:
            path.unlink(missing_ok=True)


def lapsed_trade_reviews(
    drive: Drive, files: dict[str, SourceFile], settings: Settings
) -> list[tuple[str, int, str]]:
    """The document, page and cause of each whose file was edited, and not reviewed again."""
    gone = {path.name[:64] for path in trade_review_files(settings)}
    gone -= {file.sha256 for file in drive.files}
    unreviewed = ((d, f) for d, f in files.items() if f.sha256 and "invoices" not in f.amended)
    now_at = {drive.uri_of(file): doc_id for doc_id, file in unreviewed} if gone else {}
    return [
        (now_at[review.place], review.page, review.lapse)
        for sha256 in sorted(gone)
        for review in load_trade_reviews(sha256, settings)
        if review.place in now_at
    ]


def with_reviews(read: list[TradeDocument], reviews: list[TradeReview]) -> list[TradeDocument]:
    placed: dict[tuple[int, int], TradeDocument] = dict(zip(positions(read), read, strict=True))
    for review in reviews:
        key = review.page, review.position
        if review.values is None:
            placed.pop(key, None)
        else:
            placed[key] = _reviewed(
                placed.get(key) or TradeDocument(key[0], key[0], "invoice"), review
            )
    return [placed[key] for key in sorted(placed)]


def positions(documents: list[TradeDocument]) -> list[tuple[int, int]]:
    """The page that each starts on, and how many start there before it."""
    found: list[tuple[int, int]] = []
    for document in documents:
        follows = bool(found) and found[-1][0] == document.page_start
        found.append((document.page_start, found[-1][1] + 1 if follows else 0))
    return found


def _reviewed(found: TradeDocument, review: TradeReview) -> TradeDocument:
    values = review.values or {}
    places = {n: p for n, p in found.places.items() if getattr(found, n) == values.get(n)}
    amounts = (review.line_amounts.get(n, line.amount) for n, line in enumerate(found.lines, 1))
    lines = [
        msgspec.structs.replace(line, amount=amount)
        for line, amount in zip(found.lines, amounts, strict=True)
        if amount is not None
    ]
    changed = f": {', '.join(review.changed)}" * bool(review.changed)
    return msgspec.structs.replace(
        found, **values, lines=lines, places=places, status="reviewed", reason=review.said + changed
    )
