"""Open the compound file that holds an older Office document or an Outlook message."""

import io
from typing import Any

import olefile

from rnsr_pipeline.model.document import Unreadable

OLE = b"\xd0\xcf\x11\xe0"


def open_compound(data: bytes) -> Any:
    try:
        compound = olefile.OleFileIO(io.BytesIO(data))
    except OSError as error:
        raise Unreadable("damaged, or not in the format that its extension says") from error
    if compound.exists("EncryptedPackage") or compound.exists("EncryptedSummary"):
        raise Unreadable("protected by a password")
    return compound


def read_stream(compound: Any, name: str) -> bytes:
    if not compound.exists(name):
        raise Unreadable("damaged, or not in the format that its extension says")
    data: bytes = compound.openstream(name).read()
    return data
