"""The content-addressed store of per-file results. It can be deleted at any time."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rnsr_query.files import private_folder, write_atomically

T = TypeVar("T")
LARGEST_SMALL = 8_000  # bytes
_SMALL = "small"


def key_of(*parts: Any) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


class Shelf:
    """A folder of results, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def get(self, name: str, kind: type[T]) -> T | None:
        """None if the entry is missing, or was cut short by a crash."""
        try:
            return msgspec.msgpack.decode((self.folder / name).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, name: str, value: Any) -> None:
        write_atomically(self.folder / name, msgspec.msgpack.encode(value))


class FileShelf(Shelf):
    """Small results share one entry, since a file for each costs more than computing them."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._unsaved: dict[str, bytes] = {}

    @cached_property
    def _small(self) -> dict[str, bytes]:
        return super().get(_SMALL, dict[str, bytes]) or {}

    def has(self, name: str) -> bool:
        return name in self._small or super().has(name)

    def get(self, name: str, kind: type[T]) -> T | None:
        return (
            msgspec.msgpack.decode(self._small[name], type=kind)
            if name in self._small
            else super().get(name, kind)
        )

    def put_cheap(self, name: str, value: Any) -> None:
        """A result that can be computed again for nothing. If small, it waits for `save`."""
        data = msgspec.msgpack.encode(value)
        if len(data) > LARGEST_SMALL:
            write_atomically(self.folder / name, data)
        else:
            self._small[name] = self._unsaved[name] = data

    def save(self) -> None:
        if self._unsaved:
            self.put(_SMALL, (super().get(_SMALL, dict[str, bytes]) or {}) | self._unsaved)
            self._unsaved = {}


class Store:
    def __init__(self, cache: Path) -> None:
        self.root = private_folder(cache / "store")

    def of_file(self, sha256: str) -> FileShelf:
        """All that comes from one file is in one folder, so that all of it can be removed."""
        return FileShelf(self.root / f"files/{sha256[:2]}/{sha256}")

    def of_corpus(self, output: Path) -> Shelf:
        """A corpus's lock, its stages and what its last ingest saw."""
        return Shelf(private_folder(self.root / "builds" / key_of(output.resolve().as_uri())))

    @property
    def retries(self) -> Shelf:
        """What `rnsr retry` got, by the hash of its file."""
        return Shelf(self.root / "retries")

    @property
    def runs(self) -> Shelf:
        """The hashes of the files that each Dagster run saw, by its id."""
        return Shelf(self.root / "runs")
