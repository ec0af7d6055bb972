"""An Outlook .msg file as a standard message. See [MS-OXMSG] for the layout."""

import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from typing import Any

from compressed_rtf import decompress

from rnsr_pipeline.readers.flow import one_line
from rnsr_pipeline.readers.office.ole import open_compound
from rnsr_pipeline.readers.text.plain import decode

SUBJECT, BODY, HTML, RTF, SENT, DELIVERED = "0037", "1000", "1013", "1009", 0x00390040, 0x0E060040
SENDER, RECIPIENT = ("0C1A", "5D01", "0C1F"), ("3001", "39FE", "3003")  # name, and two addresses
RECIPIENT_TYPE, RECIPIENT_HEADERS = 0x0C150003, {2: "Cc", 3: "Bcc"}
FILE_NAMES = ("3707", "3704", "3001")
CONTENT = "3701"
CONTENT_ID = "3712"
EMBEDDED = "__substg1.0_3701000D"
DEEPEST = 12


class _Storage:
    def __init__(self, compound: Any, entry: Any, path: list[str]) -> None:
        self.compound, self.path = compound, path
        self.entries = {kid.name: kid for kid in entry.kids}

    def child(self, name: str) -> "_Storage":
        return _Storage(self.compound, self.entries[name], [*self.path, name])

    def children(self, prefix: str) -> list["_Storage"]:
        return [self.child(name) for name in sorted(self.entries) if name.startswith(prefix)]

    def _stream(self, name: str) -> bytes:
        return self.compound.openstream([*self.path, name]).read() if name in self.entries else b""

    def binary(self, tag: str) -> bytes:
        return self._stream(f"__substg1.0_{tag}0102")

    def text(self, tag: str) -> str:
        narrow = self._stream(f"__substg1.0_{tag}001E").rstrip(b"\0")
        wide = self._stream(f"__substg1.0_{tag}001F").decode("utf-16-le", "replace")
        return decode(narrow) if narrow else wide.rstrip("\0")

    def numbers(self, header: int) -> dict[int, int]:
        data = self._stream("__properties_version1.0")[header:]
        return dict(struct.iter_unpack("<I4xQ", data[: len(data) // 16 * 16]))

    def person(self, tags: tuple[str, ...]) -> str:
        name, *addresses = (one_line(self.text(tag)) for tag in tags)
        address = next((address for address in addresses if "@" in address), "")
        name = name.replace('"', "").replace("\\", "")
        return (
            f'"{name}" <{address}>'
            if address and name != address
            else address or f'"{name}"' * bool(name)
        )


def to_message(data: bytes) -> EmailMessage:
    compound = open_compound(data)
    return _message(_Storage(compound, compound.root, []))


def _message(storage: _Storage) -> EmailMessage:
    message = EmailMessage()
    people: dict[str, list[str]] = {"From": [storage.person(SENDER)]}
    for recipient in storage.children("__recip_"):
        header = RECIPIENT_HEADERS.get(recipient.numbers(8).get(RECIPIENT_TYPE, 1) & 3, "To")
        people.setdefault(header, []).append(recipient.person(RECIPIENT))
    for header, text in [
        *((h, ", ".join(p)) for h, p in people.items()),
        ("Subject", storage.text(SUBJECT)),
    ]:
        if text:
            message[header] = one_line(text)
    numbers = storage.numbers(24 if storage.path else 32)
    if ticks := numbers.get(SENT) or numbers.get(DELIVERED):
        message["Date"] = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
    html = storage.text(HTML) or (decode(found) if (found := storage.binary(HTML)) else "")
    message.set_content(storage.text(BODY))
    if html:
        message.add_alternative(html, subtype="html")
    elif storage.binary(RTF) and not storage.text(BODY):
        body = decompress(storage.binary(RTF))
        message.add_attachment(body, "application", "rtf", filename="body.rtf")
    for attachment in storage.children("__attach_"):
        name = one_line(next(filter(None, map(attachment.text, FILE_NAMES)), "")) or None
        if EMBEDDED in attachment.entries and len(storage.path) < 2 * DEEPEST:
            message.add_attachment(_message(attachment.child(EMBEDDED)), filename=name)
        elif not (attachment.text(CONTENT_ID) and attachment.text(CONTENT_ID) in html):  # a logo
            message.add_attachment(
                attachment.binary(CONTENT), "application", "octet-stream", filename=name
            )
    return message
