"""ZIP archives. The archive's own page lists its members, which are documents of their own."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from rnsr_pipeline.model.content import (
    Content,
    MarkedUp,
    PageContent,
)
from rnsr_pipeline.model.document import Member, Unreadable
from rnsr_pipeline.sources.formats import reader_for

LARGEST_MEMBER = 1 << 30
MOST_BYTES = 8 << 30


def read_archive(data: bytes) -> Content:
    names = [_name(entry) for entry in _open(data).infolist() if not entry.is_dir()]
    return Content([PageContent(1, "zip", [MarkedUp("\n".join(names))])])


def members(data: bytes) -> Iterator[Member]:
    archive = _open(data)
    for entry in archive.infolist():
        name = _name(entry)
        if entry.is_dir() or name.startswith("__MACOSX/"):
            continue
        if reader_for(name) is None:
            yield Member(name)
        elif entry.flag_bits & 1:
            yield Member(name, error="protected by a password")
        elif entry.file_size > LARGEST_MEMBER:
            yield Member(name, error="larger than the limit of 1 GiB")
        else:
            try:
                with archive.open(entry) as member:
                    content = member.read(entry.file_size + 1)
            except (
                zipfile.BadZipFile,
                zlib.error,
                NotImplementedError,
                EOFError,
                OSError,
            ) as error:
                yield Member(name, error=f"cannot be unpacked: {error}")
            else:
                yield Member(name, content)


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    with suppress(UnicodeError):
        return (
            entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
        )
    return entry.filename


def _open(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable("not a ZIP archive, or a damaged one") from error
    starts = [entry.header_offset for entry in archive.infolist()]
    if data.startswith(b"PK\x03\x04") and min(starts, default=0) > 0:
        raise Unreadable("the archive is cut short")  # what was found is an archive inside it
    if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
        raise Unreadable("it expands to more than the limit of 8 GiB")
    return archive
