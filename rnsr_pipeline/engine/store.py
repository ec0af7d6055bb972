"""The content-addressed store of per-file results.

Every entry carries a checksum, and one that fails it counts as missing.
"""

import hashlib
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rnsr_query.format.files import private_folder, write_atomically

T = TypeVar("T")
LARGEST_SMALL = 8_000  # bytes
LARGEST_UNCOMPRESSED = 100_000  # a report's word boxes are megabytes, and shrink to a fifth
_SMALL = "small"
_PLAIN, _COMPRESSED = b"P", b"Z"


def key_of(*parts: Any) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


def _checksum(name: str, *parts: bytes | memoryview) -> bytes:
    value = zlib.crc32(name.encode())
    for part in parts:
        value = zlib.crc32(part, value)
    return value.to_bytes(4)


class StoreFolder:
    """Entries by name."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def get(self, name: str, kind: type[T]) -> T | None:
        """None if the entry is missing, damaged or of another shape."""
        try:
            data = self._read(name)
            return None if data is None else msgspec.msgpack.decode(data, type=kind)
        except msgspec.DecodeError:
            return None

    def put(self, name: str, value: Any) -> None:
        self._write(name, msgspec.msgpack.encode(value))

    def _read(self, name: str) -> bytes | memoryview | None:
        try:
            stored = memoryview((self.path / name).read_bytes())
        except FileNotFoundError:
            return None
        if stored[:4] != _checksum(name, stored[4:]):
            return None
        if stored[4:5] == _PLAIN:
            return stored[5:]
        import zstandard

        return zstandard.decompress(stored[5:])

    def _write(self, name: str, data: bytes) -> None:
        form = _PLAIN
        if len(data) > LARGEST_UNCOMPRESSED:
            import zstandard

            form, data = _COMPRESSED, zstandard.compress(data, 1)
        write_atomically(self.path / name, _checksum(name, form, data) + form + data)


class FileResults(StoreFolder):
    """Small results share one entry, since a file for each costs more than computing them."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._unsaved: dict[str, bytes] = {}

    @cached_property
    def _small(self) -> dict[str, bytes]:
        return self._saved_small()

    def _saved_small(self) -> dict[str, bytes]:
        return self.get(_SMALL, dict[str, bytes]) or {}

    def has(self, name: str) -> bool:
        return name in self._small or super().has(name)

    def _read(self, name: str) -> bytes | memoryview | None:
        return (name != _SMALL and self._small.get(name)) or super()._read(name)

    def put_cheap(self, name: str, value: Any) -> None:
        """A result that can be computed again for nothing. If small, it waits for `save`."""
        data = msgspec.msgpack.encode(value)
        if len(data) > LARGEST_SMALL:
            self._write(name, data)
        else:
            self._small[name] = self._unsaved[name] = data

    def save(self) -> None:
        if self._unsaved:
            self.put(_SMALL, self._saved_small() | self._unsaved)
            self._unsaved = {}

    def discard(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)
        if self._small.pop(name, None):
            self.put(_SMALL, self._small)


class Store:
    def __init__(self, cache: Path) -> None:
        self.root = private_folder(cache / "store")

    def of_file(self, sha256: str) -> FileResults:
        """All that comes from one file is in one folder, so that all of it can be removed."""
        return FileResults(self.root / f"files/{sha256[:2]}/{sha256}")

    def of_corpus(self, output: Path) -> StoreFolder:
        """A corpus's lock, its stages and what its last ingest saw."""
        return StoreFolder(private_folder(self.root / "builds" / key_of(output.resolve().as_uri())))

    @property
    def retries(self) -> StoreFolder:
        """What `rnsr retry` got, by the hash of its file."""
        return StoreFolder(self.root / "retries")

    @property
    def runs(self) -> StoreFolder:
        """The hashes of the files that each Dagster run saw, by its id."""
        return StoreFolder(self.root / "runs")
