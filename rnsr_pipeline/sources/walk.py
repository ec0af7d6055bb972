"""List every file under the given paths, with its hash or the reason it will not be read."""

import hashlib
import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.sources.formats import XML_OPENING, is_readable_xml, no_reader, reader_for
from rnsr_pipeline.sources.limits import LARGEST_FILE, TOO_LARGE
from rnsr_pipeline.sources.patterns import wanted_in
from rnsr_query.errors import RnsrError

COARSEST_CLOCK = 3  # seconds; within them, a file could change again and keep its times
LITTER = re.compile(
    r"(?i)\.ds_store|thumbs\.db|desktop\.ini|~\$.*|\._.*|\.~lock\..*#|\.git|.*\.rnsr-draft"
)


class Hasher:
    """Hashes only those files that the file system says have changed since they were `known`."""

    def __init__(self, known: dict[str, str]) -> None:
        self.known = known
        self.seen: dict[str, str] = {}

    def hash(self, location: str, found: os.stat_result) -> str:
        state = key_of(
            os.fsencode(location), f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
        )
        is_settled = time.time() - max(found.st_mtime, found.st_ctime) > COARSEST_CLOCK
        if not (digest := self.known.get(state)):
            with Path(location).open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
        if is_settled:
            self.seen[state] = digest
        return digest


def walk(
    paths: Sequence[Path],
    leave_out: Sequence[Path] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    hasher: Hasher | None = None,
) -> Drive:
    """`leave_out` names our own files, in case the output or the store is inside the input."""
    hasher = hasher or Hasher({})
    for path in paths:
        if not path.exists():
            raise RnsrError(f"{path} does not exist")
    given = sorted(
        {path.parent.resolve() / path.name if path.is_file() else path.resolve() for path in paths}
    )
    known = set(given)
    roots = [path for path in given if known.isdisjoint(path.parents)]
    folders = list(dict.fromkeys(str(root if root.is_dir() else root.parent) for root in roots))
    own = {str(path.resolve()) for path in leave_out}
    files = []
    for root in roots:
        is_folder = root.is_dir()
        folder = str(root if is_folder else root.parent)
        is_wanted = wanted_in(Path(folder), include, exclude)
        for location, problem in entries(root, own):
            name = _printable(location[len(folder) :].replace(os.sep, "/").lstrip("/"))
            file = SourceFile(location, name, folders.index(folder))
            if problem:
                file.status, file.error = "failed", problem
            elif not is_wanted(name):
                continue
            else:
                _examine(file, root if is_folder else None, hasher)
            files.append(file)
    _tell_apart(files, folders)
    return Drive(list(map(_printable, folders)), sorted(files, key=lambda file: file.path))


def entries(root: Path, own: set[str]) -> Iterator[tuple[str, str | None]]:
    """The location of each file, and of each folder that cannot be opened, with the cause."""
    if not root.is_dir():
        yield str(root), None
        return
    pending = [str(root)]
    while pending:
        folder = pending.pop()
        try:
            found = list(os.scandir(folder))
        except OSError as error:
            if folder == str(root):
                raise RnsrError(f"cannot open {root}: {error.strerror}") from error
            yield folder, f"the folder cannot be opened: {error.strerror}"
            continue
        for entry in found:
            if entry.path in own or LITTER.fullmatch(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            else:
                yield entry.path, None


def _examine(file: SourceFile, root: Path | None, hasher: Hasher) -> None:
    location = Path(file.location)
    try:
        found = location.stat()
        if root and location.is_symlink() and not location.resolve().is_relative_to(root):
            file.status, file.error = "skipped", "a link that leaves the folder"
        elif not stat.S_ISREG(found.st_mode):
            file.status, file.error = "skipped", "a link to a folder, or not a regular file"
        elif not (reader := reader_for(file.path)) or (
            reader == "xml" and not is_readable_xml(_opening(location))
        ):
            file.size, file.status, file.error = found.st_size, "skipped", no_reader(file.path)
        elif found.st_size > LARGEST_FILE:
            file.size = found.st_size
            file.status = "failed"
            file.error = TOO_LARGE
        else:
            file.sha256 = hasher.hash(file.location, found)
            file.size, file.reader = found.st_size, reader
    except OSError as error:
        file.status, file.error = "failed", f"cannot be read: {error.strerror}"


def _opening(location: Path) -> bytes:
    with location.open("rb") as stream:
        return stream.read(XML_OPENING)


def _printable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _tell_apart(files: list[SourceFile], folders: list[str]) -> None:
    """Where two sources hold the same path, put their folders' names in front."""
    counts = Counter(file.path for file in files)
    clashing = [file for file in files if counts[file.path] > 1]
    if clashing:
        common = os.path.commonpath([folders[file.source] for file in clashing])
        for file in clashing:
            file.path = _printable(Path(file.location).relative_to(common).as_posix())
