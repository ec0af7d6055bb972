"""ZIP archives. The archive's own page lists its members, which are documents of their own."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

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

# An archive of over 65,535 entries gives their number in a record that only a comment follows.
_LARGE_END, _LOCATOR, _LONGEST_END = b"PK\x06\x06", b"PK\x06\x07", 66_000


def read_archive(data: bytes) -> Content:
    names = [_name(entry) for entry in _open(data).infolist() if not entry.is_dir()]
    return listing("zip", names)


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
        elif entry.file_size > LARGEST_FILE:
            yield Member(name, error=TOO_LARGE)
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
    if (end := data.rfind(_LARGE_END, -_LONGEST_END)) >= 0 and data[
        end + 56 : end + 60
    ] == _LOCATOR:
        require_few_members(int.from_bytes(data[end + 32 : end + 40], "little"))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable("not a ZIP archive, or a damaged one") from error
    starts = [entry.header_offset for entry in archive.infolist()]
    if data.startswith(b"PK\x03\x04") and min(starts, default=0) > 0:
        raise Unreadable("the archive is cut short")  # what was found is an archive inside it
    require_few_members(len(starts))
    require_few_bytes(sum(entry.file_size for entry in archive.infolist()))
    return archive
