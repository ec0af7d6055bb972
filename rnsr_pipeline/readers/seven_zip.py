"""7z archives. The archive's own page lists its members, which are documents of their own."""

import io
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import py7zr
from py7zr.exceptions import ArchiveError, PasswordRequired
from py7zr.io import Py7zBytesIO, WriterFactory

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Member, Unreadable
from rnsr_pipeline.readers.flow import listing
from rnsr_pipeline.sources.formats import reader_for
from rnsr_pipeline.sources.limits import (
    LARGEST_FILE,
    TOO_LARGE,
    require_few_bytes,
    require_few_members,
)


def read_seven_zip(data: bytes) -> Content:
    with _open(data) as (_, entries):
        return listing("7z", [entry.filename for entry in entries])


def members(data: bytes) -> Iterator[Member]:
    """They are compressed as one stream, so they are unpacked in one pass."""
    with _open(data) as (archive, entries):
        wanted = [e for e in entries if reader_for(e.filename) and e.uncompressed <= LARGEST_FILE]
        archive.extract(targets=[entry.filename for entry in wanted], factory=(files := _Files()))
    for entry in entries:
        if not reader_for(name := entry.filename):
            yield Member(name)
        elif entry.uncompressed > LARGEST_FILE:
            yield Member(name, error=TOO_LARGE)
    for file in files.made:
        file.seek(0)
        yield Member(file.filename, file.read())


class _Files(WriterFactory):
    def __init__(self) -> None:
        self.made: list[Py7zBytesIO] = []

    def create(self, filename: str) -> Py7zBytesIO:
        self.made.append(Py7zBytesIO(filename, LARGEST_FILE + 1))
        return self.made[-1]


@contextmanager
def _open(data: bytes) -> Iterator[tuple[Any, list[Any]]]:
    try:
        with py7zr.SevenZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.list() if not entry.is_directory]
            require_few_members(len(entries))
            require_few_bytes(sum(entry.uncompressed for entry in entries))
            yield archive, entries
    except PasswordRequired as error:
        raise Unreadable("protected by a password") from error
    except (ArchiveError, lzma.LZMAError, EOFError) as error:
        raise Unreadable("not a 7z archive, or a damaged one") from error
