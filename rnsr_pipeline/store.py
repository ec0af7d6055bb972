"""The content-addressed store of per-file results. It can be deleted at any time."""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def key_of(*parts: Any) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()


class Store:
    def __init__(self, cache: Path) -> None:
        self.root = cache / "store"
        if not self.root.is_dir():
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.root.mkdir(mode=0o700, exist_ok=True)

    def path(self, shelf: str, key: str) -> Path:
        return self.root / shelf / key[:2] / key

    def has(self, shelf: str, key: str) -> bool:
        return self.path(shelf, key).exists()

    def get(self, shelf: str, key: str, kind: type[T]) -> T | None:
        """None if the entry is missing, or was cut short by a crash."""
        try:
            return msgspec.msgpack.decode(self.path(shelf, key).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, shelf: str, key: str, value: Any) -> None:
        self.put_bytes(shelf, key, msgspec.msgpack.encode(value))

    def put_bytes(self, shelf: str, key: str, data: bytes) -> None:
        path = self.path(shelf, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(draft).replace(path)
        except BaseException:
            Path(draft).unlink()
            raise
