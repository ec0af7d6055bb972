"""Keep a container's members in the store, under their hashes. Their names are never paths."""

import hashlib
from collections.abc import Iterable

from msgspec import Struct

from rnsr_pipeline.document import Member
from rnsr_pipeline.readers import reader_for
from rnsr_pipeline.store import Store

SHELF = "unpacked"


class Packed(Struct):
    name: str
    size: int
    sha256: str | None
    error: str | None


def store_members(members: Iterable[Member], store: Store) -> list[Packed]:
    packed = []
    for member in members:
        digest = None
        if member.error is None and reader_for(member.name):
            digest = hashlib.sha256(member.data).hexdigest()
            store.put_bytes(SHELF, digest, member.data)
        name = member.name.encode(errors="replace").decode()
        packed.append(Packed(name, len(member.data), digest, member.error))
    return packed
