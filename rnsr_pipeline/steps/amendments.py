"""Mark the files that have been reviewed or retried, so that their later steps run again."""

from collections import defaultdict
from dataclasses import replace

from rnsr_pipeline.engine.store import Store, key_of
from rnsr_pipeline.model.files import Drive
from rnsr_pipeline.steps.reviews import load_reviews, reviews_folder
from rnsr_query.settings import Settings


def with_amendments(drive: Drive, settings: Settings) -> Drive:
    marks: dict[str | None, dict[str, str]] = defaultdict(dict)
    for folder in (Store(settings.cache).retries.path, reviews_folder(settings)):
        for path in folder.glob("[0-9a-f]*.*"):  # such as <hash>.pages or <hash>.reviews.json
            sha256, kind, *_ = path.name.split(".")
            marks[sha256][kind] = key_of(path.read_bytes())
    earlier = _earlier_contents(drive, [h for h in marks if h and "reviews" in marks[h]], settings)
    for now, places in earlier.items():
        keys = [(marks[old]["reviews"], place) for old, place in sorted(places.items())]
        marks[now]["reviews"] = key_of(marks[now].get("reviews"), keys)
    files = [
        replace(file, amended=marks[file.sha256], reviewed_as=earlier[file.sha256])
        if file.amended or file.sha256 in marks
        else file
        for file in drive.files
    ]
    return Drive(drive.folders, files)


def _earlier_contents(
    drive: Drive, reviewed: list[str], settings: Settings
) -> dict[str | None, dict[str, str]]:
    """For each file that has changed since a review: what its hash was then, and its place."""
    found: dict[str | None, dict[str, str]] = defaultdict(dict)
    if gone := set(reviewed) - {file.sha256 for file in drive.files}:
        now = {drive.uri_of(file): file.sha256 for file in drive.files if file.status == "ok"}
        for sha256 in gone:
            for place in {review.place for review in load_reviews(sha256, settings)} & now.keys():
                found[now[place]][sha256] = place
    return found
