"""Mark the files that have been reviewed or retried, so that their later steps run again."""

from collections import defaultdict
from dataclasses import replace

from rnsr_pipeline.review.reviews import reviews_folder
from rnsr_pipeline.sources.walk import Drive
from rnsr_pipeline.store import Store, key_of
from rnsr_query.settings import Settings


def with_amendments(drive: Drive, settings: Settings) -> Drive:
    marks: dict[str | None, dict[str, str]] = defaultdict(dict)
    for folder in (Store(settings.cache).retries.folder, reviews_folder(settings)):
        for path in folder.glob("[0-9a-f]*.*"):  # such as <hash>.pages or <hash>.reviews.json
            sha256, kind, *_ = path.name.split(".")
            marks[sha256][kind] = key_of(path.read_bytes())
    files = [
        replace(file, amended=marks[file.sha256]) if file.amended or file.sha256 in marks else file
        for file in drive.files
    ]
    return Drive(drive.folders, files)
