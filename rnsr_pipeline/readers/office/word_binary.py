"""Take out of a Word 97-2003 file what anydoc would drop or misread. See [MS-DOC]."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

import olefile

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.office.anydoc_adapter import Extras
from rnsr_pipeline.readers.office.ole import open_compound, read_stream

_FLAGS, _STORY_LENGTHS, _CHARACTER_PAGES, _PIECES = 0x0A, 0x4C, 0xFA, 0x1A2
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STORIES = (None, None, "Header or footer", None, "Comment", None, "Text box", "Text box")
_DELETED, _POSITION, _SUPERSCRIPT = 0x0800, 0x2A48, b"\x01"
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_OPTIONAL_HYPHEN = "\x1f"  # takes a character's place and shows nothing
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FIELD_CODE = re.compile(r"\x13[^\x13\x14\x15]*[\x14\x15]|[\x00-\x08\x13-\x15\x1f]")

Piece = tuple[int, int, str]  # where it starts and ends in the stream, and its encoding


def prepare_doc(data: bytes) -> tuple[bytes, Extras]:
    compound = open_compound(data)
    stream = bytearray(read_stream(compound, "WordDocument"))
    version, (flags,) = stream[2], struct.unpack_from("<H", stream, _FLAGS)
    if flags & _ENCRYPTED:
        raise Unreadable("protected by a password")
    if version < 0xC0 and not stream[3]:
        raise Unreadable("a Word 95 or earlier file; save it as DOCX")
    table = read_stream(compound, "1Table" if flags & _SECOND_TABLE else "0Table")
    pieces, extras = list(_pieces(stream, table)), Extras()
    for deleted, runs in groupby(
        _runs(stream, table), key=lambda run: run[2].get(_DELETED) in (b"\x01", b"\x81")
    ):
        texts = []
        for start, end, properties in runs:
            for first, last, encoding in (
                pieces if deleted or properties.get(_POSITION) == _SUPERSCRIPT else ()
            ):
                low, high = max(start, first), min(end, last)
                text = stream[low:high].decode(encoding, "replace")
                texts.append(text)
                # Paragraph, cell and field marks stay, so that the structure holds.
                blanked = (
                    re.sub(r"[^\x00-\x1f]", _OPTIONAL_HYPHEN, text)
                    if deleted
                    else text.translate(_RAISED)
                )
                stream[low:high] = blanked.encode(encoding, "replace").ljust(
                    max(0, high - low), b"\0"
                )
        extras.deleted += [_FIELD_CODE.sub("", "".join(texts))] * deleted
    whole = "".join(
        stream[start:end].decode(encoding, "replace") for start, end, encoding in pieces
    )
    lengths = struct.unpack_from("<8i", stream, _STORY_LENGTHS)
    for kind, (start, end) in zip(_STORIES, pairwise([0, *accumulate(lengths)]), strict=True):
        extras.margins += [
            (kind, line) for line in _FIELD_CODE.sub("", whole[start:end]).split("\r") if kind
        ]
    copy = io.BytesIO(data)
    olefile.OleFileIO(copy, write_mode=True).write_stream("WordDocument", bytes(stream))
    return copy.getvalue(), extras


def _pieces(stream: bytearray, table: bytes) -> Iterator[Piece]:
    (at,) = struct.unpack_from("<I", stream, _PIECES)
    while table[at] == 1:
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for index, (first, last) in enumerate(pairwise(positions)):
        (place,) = struct.unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * index + 2)
        if place & 0x40000000:
            start = (place & 0x3FFFFFFF) // 2
            yield start, start + last - first, "cp1252"
        else:
            yield place, place + 2 * (last - first), "utf-16-le"


def _runs(stream: bytearray, table: bytes) -> Iterator[tuple[int, int, dict[int, bytes]]]:
    """Each run of characters in the stream, with the properties that are set on it."""
    at, size = struct.unpack_from("<II", stream, _CHARACTER_PAGES)
    count = (size - 4) // 8
    for number in struct.unpack_from(f"<{count}I", table, at + 4 * (count + 1)):
        page = bytes(stream[(start := 512 * (number & 0x3FFFFF)) : start + 512])
        runs = page[511]
        for index, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{runs + 1}I", page))):
            offset = 2 * page[4 * (runs + 1) + index]
            yield (
                start,
                end,
                _properties(page[offset + 1 : offset + 1 + page[offset]]) if offset else {},
            )


def _properties(data: bytes) -> dict[int, bytes]:
    found, at = {}, 0
    while at + 2 < len(data):
        (code,) = struct.unpack_from("<H", data, at)
        size = _OPERAND_SIZES[code >> 13] or data[at + 2] + 1
        found[code] = data[at + 2 : at + 2 + size]
        at += 2 + size
    return found
