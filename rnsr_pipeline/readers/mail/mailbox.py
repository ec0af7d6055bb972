"""An mbox file. Each of its messages is a document of its own."""

import re
from collections.abc import Iterator

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Member, Unreadable
from rnsr_pipeline.readers.flow import listing
from rnsr_pipeline.sources.limits import require_few_members

# Python's mailbox module reads only from a path, and takes any line "From ..." for a new message.
_ENVELOPE = re.compile(rb"(?m)^From \S+ .*\d:\d\d.*\r?\n")


def read_mailbox(data: bytes) -> Content:
    return listing("mbox", [member.name for member in members(data)])


def members(data: bytes) -> Iterator[Member]:
    before, *messages = _ENVELOPE.split(data)
    if before.strip():
        raise Unreadable("not an mbox file")
    require_few_members(len(messages))
    for number, message in enumerate(messages, 1):
        yield Member(f"message-{number:04}.eml", re.sub(rb"(?m)^>(>*From )", rb"\1", message))
