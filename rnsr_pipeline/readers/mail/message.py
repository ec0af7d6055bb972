"""An email message. Its attachments and forwarded messages are documents of their own."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry
from functools import lru_cache
from typing import Any

from rnsr_pipeline.model.content import (
    Block,
    Content,
)
from rnsr_pipeline.model.document import Member, Unreadable
from rnsr_pipeline.readers.flow import Flow, one_line
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.symbol_fonts import NAME_PATTERN
from rnsr_pipeline.readers.text.plain import decode
from rnsr_pipeline.sources.formats import reader_for

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_WINMAIL = b"\x78\x9f\x3e\x22"
# What the plain copy of a message cannot show: a table, or that some text is struck out or hidden.
_ONLY_IN_HTML = re.compile(
    rf"(?i)<(?:table|s|del|strike)[\s>]|line-through|display\s*:\s*none"
    rf"|<[^>]*(?:face=|font-family:)\W*(?:{NAME_PATTERN})"
)
_SIGNATURES = {
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "application/pgp-signature",
}


class _Headers(HeaderRegistry):
    """The standard library parses a header each time it is asked for, and keeps a final space."""

    def __init__(self) -> None:
        super().__init__()
        self._parsed = lru_cache(maxsize=256)(super().__call__)

    def __call__(self, name: str, value: Any) -> Any:
        return self._parsed(name, value.rstrip())


_POLICY = email.policy.default.clone(header_factory=_Headers())


def read_mail(data: bytes) -> Content:
    message = _parse(data)
    if not (data.startswith(_WINMAIL) or any(name in message for name in _HEADERS)):
        raise Unreadable("not an email message")
    flow = Flow("email")
    flow.content.title = one_line(str(message["Subject"] or ""))
    lines = [f"{name}: {_header(message, name)}" for name in _HEADERS if message[name]]
    if names := [member.name for member in _members(message)]:
        lines.append(f"Attachments: {one_line(', '.join(names))}")
    flow.paragraph("\n".join(lines).encode(errors="replace").decode())
    _write_body(flow, message)
    is_encrypted = any(
        "pkcs7-mime" in (kind := p.get_content_type()) or "encrypted" in kind
        for p in message.walk()
    )
    return flow.end_page("the message is encrypted" if is_encrypted else None)


def body_of(data: bytes) -> list[Block]:
    _write_body(flow := Flow("email"), _parse(data))
    return flow.end_page().pages[0].blocks


def _write_body(flow: Flow, message: Any) -> None:
    for part in filter(_is_body, _leaves(message)):
        if part.get_content_subtype() == "html":
            from rnsr_pipeline.readers.text.html import write_html

            write_html(flow, _text(part))
        else:
            flow.paragraph(_text(part))


def members(data: bytes) -> Iterator[Member]:
    return _members(_parse(data))


def _parse(data: bytes) -> Any:
    if data.startswith(OLE):
        from rnsr_pipeline.readers.mail import outlook

        return outlook.to_message(data)
    if data.startswith(_WINMAIL):
        from rnsr_pipeline.readers.mail import winmail

        return winmail.to_message(data)
    data = data.removeprefix(b"\xef\xbb\xbf")
    head, *rest = re.split(rb"(\r?\n\r?\n)", data, maxsplit=1)
    if not head.isascii():  # raw headers are taken for UTF-8, which older programs did not write
        data = b"".join([decode(head).encode(), *rest])
    return email.message_from_bytes(data, policy=_POLICY)


def _header(message: Any, name: str) -> str:
    sent = getattr(message[name], "datetime", None)
    return (
        f"{sent:%Y-%m-%d %H:%M}" if sent else one_line(", ".join(map(str, message.get_all(name))))
    )


def _leaves(part: Any) -> Iterator[Any]:
    """Each part once. Of alternatives, HTML is taken only if it shows more."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        plain = [c for c in children if c.get_content_type() == "text/plain" and _text(c).strip()]
        rich = [
            leaf
            for child in children
            for leaf in _leaves(child)
            if leaf.get_content_type() != "text/plain"
        ]
        html = [leaf for leaf in rich if _is_body(leaf)]
        use_plain = plain and not any(_adds_to(_text(plain[0]), _text(leaf)) for leaf in html)
        yield from (
            [*plain[:1], *(leaf for leaf in rich if not _is_body(leaf))] if use_plain else rich
        )
    else:
        for child in children:
            yield from _leaves(child)


def _adds_to(plain: str, html: str) -> bool:
    shown = re.sub(r"(?is)<(style|script|head)\b.*?</\1>|<[^>]*>|&#?\w+;", " ", html)
    words = set(re.findall(r"\w+", shown))
    added = words - set(re.findall(r"\w+", plain))
    return bool(_ONLY_IN_HTML.search(html)) or len(added) > 0.2 * len(words)


def _is_body(part: Any) -> bool:
    is_text = (
        part.get_content_type() in ("text/plain", "text/html")
        or part.get_content_maintype() == "multipart"
    )
    return is_text and not part.get_filename() and not part.is_attachment()


def _text(part: Any) -> str:
    payload: bytes = part.get_payload(decode=True) or b""
    try:
        charset = part.get_content_charset() or "utf-8"
        return payload.decode("cp1252" if charset == "iso-8859-1" else charset)  # as browsers do
    except (LookupError, UnicodeDecodeError):  # mail programs often name the wrong encoding
        return decode(payload)


def _members(message: Any) -> Iterator[Member]:
    for number, part in enumerate(_leaves(message), 1):
        kind, name = part.get_content_type(), part.get_filename()
        is_logo = kind.startswith("image/") and part["Content-ID"] and not part.is_attachment()
        if _is_body(part) or kind in _SIGNATURES or is_logo:
            continue
        if kind == "message/rfc822":
            name = (name or f"forwarded-{number}").removesuffix(".eml") + ".eml"
            yield Member(name, part.get_payload(0).as_bytes())
        else:
            name = name or f"attachment-{number}{mimetypes.guess_extension(kind) or ''}"
            data = part.get_payload(decode=True) or b""
            is_misnamed = data.startswith(_WINMAIL) and reader_for(name) != "mail"
            yield Member("winmail.dat" if is_misnamed else name, data)
