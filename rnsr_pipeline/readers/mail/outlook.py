"""An Outlook .msg file as a standard message. See [MS-OXMSG] for the layout."""

import struct
from email.message import EmailMessage
from typing import Any

from rnsr_pipeline.readers.mail.mapi import standard_message
from rnsr_pipeline.readers.office.ole import open_compound
from rnsr_pipeline.readers.text.plain import decode

EMBEDDED = "__substg1.0_3701000D"
# The bytes that stand before the properties of the file's message, an embedded one, and the rest.
TOP_HEADER, EMBEDDED_HEADER, OTHER_HEADER = 32, 24, 8


def to_message(data: bytes) -> EmailMessage:
    compound = open_compound(data)
    return standard_message(_Storage(compound, compound.root, [], TOP_HEADER))


class _Storage:
    def __init__(self, compound: Any, entry: Any, path: list[str], header: int) -> None:
        self._compound, self._path, self._header = compound, path, header
        self._entries = {kid.name: kid for kid in entry.kids}

    def text(self, tag: int) -> str:
        narrow = self._stream(f"__substg1.0_{tag:04X}001E").rstrip(b"\0")
        wide = self._stream(f"__substg1.0_{tag:04X}001F").decode("utf-16-le", "replace")
        return decode(narrow) if narrow else wide.rstrip("\0")

    def binary(self, tag: int) -> bytes:
        return self._stream(f"__substg1.0_{tag:04X}0102")

    def number(self, tag: int) -> int:
        data = self._stream("__properties_version1.0")[self._header :]
        return int(dict(struct.iter_unpack("<2xH4xQ", data[: len(data) // 16 * 16])).get(tag, 0))

    def recipients(self) -> list["_Storage"]:
        return self._children("__recip_", OTHER_HEADER)

    def attachments(self) -> list["_Storage"]:
        return self._children("__attach_", OTHER_HEADER)

    def embedded_message(self) -> "_Storage | None":
        return next(iter(self._children(EMBEDDED, EMBEDDED_HEADER)), None)

    def _children(self, prefix: str, header: int) -> list["_Storage"]:
        return [
            _Storage(self._compound, self._entries[name], [*self._path, name], header)
            for name in sorted(self._entries)
            if name.startswith(prefix)
        ]

    def _stream(self, name: str) -> bytes:
        path = [*self._path, name]
        return self._compound.openstream(path).read() if name in self._entries else b""
