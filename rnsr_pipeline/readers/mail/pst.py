"""An Outlook data file, PST or OST. Each of its messages is a document of its own."""

import io
from collections.abc import Iterator
from typing import Any

import pypff

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Member, Unreadable
from rnsr_pipeline.readers.flow import listing
from rnsr_pipeline.readers.mail.mapi import CONTENT, SUBJECT, standard_message
from rnsr_pipeline.readers.text.plain import decode
from rnsr_pipeline.sources.limits import require_few_members

_NARROW, _WIDE, _BINARY, _OBJECT = 0x001E, 0x001F, 0x0102, 0x000D
_UNOPENED = "a message or object that is attached within an Outlook data file; save it as MSG"
_SUBJECT_MARK = "\x01"  # it and the next character give the length of a prefix such as "Re: "


def read_pst(data: bytes) -> Content:
    return listing("pst", [name for name, _, _ in _messages(_open(data))])


def members(data: bytes) -> Iterator[Member]:
    store = _open(data)
    for name, folder, index in _messages(store):
        try:
            message = standard_message(item := _Item(folder.get_sub_message(index)))
            unopened = item.attached_objects()
        except (OSError, Unreadable):
            yield Member(name, error="a damaged message")
            continue
        for number, part in enumerate(part for part in message.walk() if part.is_multipart()):
            if part.get_content_maintype() == "multipart":  # a random one would change its hash
                part.set_boundary(f"=_part_{number}_=")
        yield Member(name, message.as_bytes())
        yield from [Member(f"{name}/attached", skipped=_UNOPENED)] * unopened


def _open(data: bytes) -> Any:
    store = pypff.file()
    try:
        store.open_file_object(io.BytesIO(data))
    except OSError as error:
        raise Unreadable("not an Outlook data file, or a damaged one") from error
    return store


def _messages(store: Any) -> list[tuple[str, Any, int]]:
    """The name of each, with its folder and its place there."""
    found: list[tuple[str, Any, int]] = []
    try:
        pending = [("", store.root_folder)] if store.root_folder else []
        for path, folder in pending:
            require_few_members(len(found) + folder.number_of_sub_messages)
            indexes = range(folder.number_of_sub_messages)
            found += [(f"{path}message-{index + 1:04}.eml", folder, index) for index in indexes]
            pending += [(f"{path}{child.name or 'folder'}/", child) for child in folder.sub_folders]
    except OSError as error:
        raise Unreadable("a damaged Outlook data file") from error
    return found


class _Item:
    def __init__(self, source: Any, properties: Any = None) -> None:
        self._source = source
        entries = (properties or source.get_record_set(0)).entries
        self._entries = {entry.entry_type: entry for entry in entries}

    def text(self, tag: int) -> str:
        narrow = self._value(tag, _NARROW).rstrip(b"\0")
        text = decode(narrow) if narrow else self._value(tag, _WIDE).decode("utf-16-le", "replace")
        return (text[2:] if tag == SUBJECT and text.startswith(_SUBJECT_MARK) else text).rstrip(
            "\0"
        )

    def binary(self, tag: int) -> bytes:
        return self._value(tag, _BINARY)

    def number(self, tag: int) -> int:
        return int.from_bytes(self._value(tag), "little")

    def recipients(self) -> list["_Item"]:
        table = self._source.recipients
        return [_Item(table, row) for row in table.record_sets] if table else []

    def attachments(self) -> list["_Item"]:
        found = map(_Item, self._source.attachments)
        return [attachment for attachment in found if not attachment._value(CONTENT, _OBJECT)]

    def attached_objects(self) -> int:
        return int(self._source.number_of_attachments) - len(self.attachments())

    def embedded_message(self) -> None:
        """libpff's Python interface has no way to open one."""

    def _value(self, tag: int, kind: int | None = None) -> bytes:
        entry = self._entries.get(tag)
        return (entry.data or b"") if entry and kind in (None, entry.value_type) else b""
