"""A message stored as Outlook's numbered properties, as a standard one. See [MS-OXPROPS]."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from typing import Protocol

from compressed_rtf import decompress

from rnsr_pipeline.readers.flow import one_line
from rnsr_pipeline.readers.text.plain import decode

SUBJECT, BODY, HTML, RTF, SENT, DELIVERED = 0x0037, 0x1000, 0x1013, 0x1009, 0x0039, 0x0E06
SENDER, RECIPIENT = (0x0C1A, 0x5D01, 0x0C1F), (0x3001, 0x39FE, 0x3003)  # name, and two addresses
RECIPIENT_TYPE, RECIPIENT_HEADERS = 0x0C15, {2: "Cc", 3: "Bcc"}
FILE_NAMES, CONTENT, CONTENT_ID = (0x3707, 0x3704, 0x3001), 0x3701, 0x3712
DEEPEST = 12


class Item(Protocol):
    """A message, a recipient or an attachment."""

    def text(self, tag: int) -> str: ...
    def binary(self, tag: int) -> bytes: ...
    def number(self, tag: int) -> int: ...
    def recipients(self) -> Sequence["Item"]: ...
    def attachments(self) -> Sequence["Item"]: ...
    def embedded_message(self) -> "Item | None": ...


def standard_message(item: Item, depth: int = 0) -> EmailMessage:
    message = EmailMessage()
    people: dict[str, list[str]] = {"From": [_person(item, SENDER)]}
    for recipient in item.recipients():
        header = RECIPIENT_HEADERS.get(recipient.number(RECIPIENT_TYPE) & 3, "To")
        people.setdefault(header, []).append(_person(recipient, RECIPIENT))
    for header, text in [
        *((h, ", ".join(p)) for h, p in people.items()),
        ("Subject", item.text(SUBJECT)),
    ]:
        if text:
            message[header] = one_line(text)
    if ticks := item.number(SENT) or item.number(DELIVERED):
        message["Date"] = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
    html = item.text(HTML) or (decode(found) if (found := item.binary(HTML)) else "")
    rtf = b"" if html or item.text(BODY) else item.binary(RTF)
    set_body(message, item.text(BODY), html, rtf and decompress(rtf))
    for attachment in item.attachments():
        name = one_line(next(filter(None, map(attachment.text, FILE_NAMES)), "")) or None
        if depth < DEEPEST and (embedded := attachment.embedded_message()):
            message.add_attachment(standard_message(embedded, depth + 1), filename=name)
        elif not (attachment.text(CONTENT_ID) and attachment.text(CONTENT_ID) in html):  # a logo
            attach(message, name, attachment.binary(CONTENT))
    return message


def set_body(message: EmailMessage, plain: str, html: str, rtf: bytes) -> None:
    message.set_content(plain)
    if html:
        message.add_alternative(html, subtype="html")
    elif rtf:
        message.add_attachment(rtf, "application", "rtf", filename="body.rtf")


def attach(message: EmailMessage, name: str | None, data: bytes) -> None:
    message.add_attachment(data, "application", "octet-stream", filename=name)


def _person(item: Item, tags: tuple[int, ...]) -> str:
    name, *addresses = (one_line(item.text(tag)) for tag in tags)
    address = next((address for address in addresses if "@" in address), "")
    name = name.replace('"', "").replace("\\", "")
    if address and name != address:
        return f'"{name}" <{address}>'
    return address or f'"{name}"' * bool(name)
