"""A winmail.dat file, in which Outlook packs a message's body and attachments, as a message."""

import struct
from email.message import EmailMessage

from tnefparse import TNEF

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.flow import one_line
from rnsr_pipeline.readers.mail.mapi import CONTENT_ID, FILE_NAMES, attach, set_body
from rnsr_pipeline.readers.text.plain import decode


def to_message(data: bytes) -> EmailMessage:
    try:
        packed = TNEF(data, do_checksum=True)
        rtf = b"" if packed.htmlbody else packed.rtfbody
    except (ValueError, TypeError, IndexError, UnboundLocalError, struct.error) as error:
        raise Unreadable("a damaged winmail.dat") from error
    if not all(attribute.good_checksum for attribute in packed.objects):
        raise Unreadable("a damaged winmail.dat")
    message, html = EmailMessage(), _text(packed.htmlbody)
    set_body(message, _text(packed.body), html, rtf)
    for attachment in packed.attachments:
        named = {found.name: found.data for found in attachment.mapi_attrs}
        name = one_line(_text(named.get(FILE_NAMES[0]) or attachment._name)) or None
        if hasattr(attachment, "embed"):
            name = f"{name or 'forwarded'}.tnef"
        if not ((logo := _text(named.get(CONTENT_ID))) and logo in html):
            attach(message, name, attachment.data)
    return message


def _text(value: str | bytes | None) -> str:
    """tnefparse takes a name in bytes for UTF-8, where Outlook writes its own code page."""
    if isinstance(value, bytes):
        return decode(value.rstrip(b"\0")) if value.strip(b"\0") else ""
    return (value or "").rstrip("\0")
