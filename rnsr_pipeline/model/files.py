"""The files of a drive."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rnsr_pipeline.model.document import Unreadable


@dataclass
class SourceFile:
    location: str
    path: str  # relative to its source folder
    source: int
    size: int | None = None
    sha256: str | None = None
    reader: str | None = None
    status: Literal["ok", "failed", "skipped"] = "ok"
    error: str | None = None
    part: int | None = None  # set on a copy that stands for one page, or one run of pages
    parent: str | None = None  # the path of the archive or message that holds it

    # Keys to its retried "pages" and "tables" and its "reviews", where it has any.
    amended: dict[str, str] = field(default_factory=dict)
    # Earlier contents of this file that have reviews: the hash of each, and the file's URI.
    reviewed_as: dict[str, str] = field(default_factory=dict)
    pending: list[int] = field(default_factory=list)  # pages to publish before OCR has read them

    def read_bytes(self) -> bytes:
        try:
            data = Path(self.location).read_bytes()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise Unreadable("it changed while it was being read")
        return data


@dataclass
class Drive:
    folders: list[str]
    files: list[SourceFile]

    def uri_of(self, file: SourceFile) -> str:
        """Where a person would say that it is. A member's own location is in the store."""
        place = Path(self.folders[file.source], file.path) if file.parent else Path(file.location)
        return place.as_uri()


def merge_failures(drives: Iterable[Drive]) -> Drive:
    """One drive as several branches left it. A file that failed in any has failed."""
    first, *others = drives
    versions = zip(first.files, *(other.files for other in others), strict=True)
    return Drive(first.folders, [max(same, key=lambda f: f.status != "ok") for same in versions])
