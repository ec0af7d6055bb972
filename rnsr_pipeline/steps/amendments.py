"""Mark the files that have been reviewed or retried, so that their later steps run again."""

from collections import defaultdict
from dataclasses import replace

import msgspec

from rnsr_pipeline.engine.store import Store, key_of
from rnsr_pipeline.model.files import Drive
from rnsr_pipeline.steps.reviews import Review, load_reviews, reviewed_contents
from rnsr_pipeline.steps.trade_reviews import trade_review_files
from rnsr_query.settings import Settings


def with_amendments(drive: Drive, settings: Settings) -> Drive:
    marks: dict[str | None, dict[str, str]] = defaultdict(dict)
    for path in Store(settings.cache).retries.path.glob("[0-9a-f]*.*"):  # such as <hash>.pages
        sha256, kind, *_ = path.name.split(".")
        marks[sha256][kind] = key_of(path.read_bytes())
    for path in trade_review_files(settings):
        marks[path.name[:64]]["invoices"] = key_of(path.read_bytes())
    earlier: dict[str | None, dict[str, str]] = defaultdict(dict)
    for sha256, reviews in _reviews_by_content(settings).items():
        marks[sha256]["reviews"] = key_of(list(map(_without_trail, reviews)))
        earlier[sha256] = {r.sha256: r.place for r in reviews if r.sha256 != sha256}
    files = [
        replace(file, amended=marks[file.sha256], reviewed_as=earlier[file.sha256])
        if file.amended or file.sha256 in marks
        else file
        for file in drive.files
    ]
    return Drive(drive.folders, files)


def _reviews_by_content(settings: Settings) -> dict[str, list[Review]]:
    found = defaultdict(list)
    for reviewed in reviewed_contents(settings):
        for review in load_reviews(reviewed, settings):
            for sha256 in review.contents:
                found[sha256].append(review)
    return found


def _without_trail(review: Review) -> bytes:
    """Where else its file has been changes nothing in a table."""
    return msgspec.json.encode(msgspec.structs.replace(review, seen_at=None, later_contents=[]))
