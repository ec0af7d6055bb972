"""Write files that hold documents' text: whole or not at all, and for their owner alone."""

import os
import tempfile
from pathlib import Path

from rnsr_query.errors import RnsrError


def private_folder(path: Path) -> Path:
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_new(path: Path, data: bytes) -> None:
    """For a file that a person will edit, and so must not be written over."""
    if path.exists():
        raise RnsrError(f"{path} exists; choose another name")
    write_atomically(path, data)


def write_atomically(path: Path, data: bytes, durable: bool = False) -> None:
    """A `durable` file also survives a power cut."""
    handle, draft = tempfile.mkstemp(".rnsr-draft", ".", private_folder(path.parent))
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(handle)
        Path(draft).replace(path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
