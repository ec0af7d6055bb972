"""Keep a container's members in the store, under their hashes. Their names are never paths."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.model.document import Member
from rnsr_pipeline.sources.formats import is_readable_xml, no_reader, reader_for
from rnsr_query.format.files import write_atomically


class Packed(Struct):
    name: str
    size: int
    sha256: str | None
    error: str | None
    skipped: str | None


def location_of(sha256: str, store: Store) -> Path:
    return store.of_file(sha256).path / "content"


def store_members(members: Iterable[Member], store: Store) -> list[Packed]:
    packed = []
    for member in members:
        digest = None
        reader = reader_for(member.name)
        is_read = is_readable_xml(member.data) if reader == "xml" else bool(reader)
        skipped = member.skipped or (None if is_read else no_reader(member.name))
        if not (member.error or skipped):
            digest = hashlib.sha256(member.data).hexdigest()
            write_atomically(location_of(digest, store), member.data)
        name = member.name.encode(errors="replace").decode()
        packed.append(Packed(name, len(member.data), digest, member.error, skipped))
    return packed
