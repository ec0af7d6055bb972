"""Put exported files in place: only once all are written, and over nothing unless told to."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path

from rnsr_query.errors import RnsrError

Writer = Callable[[Path], None]


def require_free(paths: Iterable[Path], replace: bool, corpus: Path) -> None:
    for path in paths:
        if path.is_dir():
            raise RnsrError(f"{path} is a folder; choose another -o")
        if path.exists() and path.samefile(corpus):
            raise RnsrError(f"{path} exists, and is the corpus; choose another -o")
        if (path.exists() or path.is_symlink()) and not replace:
            raise RnsrError(f"{path} exists; choose another -o, or add --replace")


def write_files(writers: Mapping[Path, Writer], replace: bool, corpus: Path) -> None:
    """The paths are in one folder. Each writer is given the path of a private draft."""
    require_free(writers, replace, corpus)
    if not writers:
        return
    folder = next(iter(writers)).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".rnsr-draft", ".", folder) as drafts:
            for path, write in writers.items():
                write(Path(drafts, path.name))
            require_free(writers, replace, corpus)
            for path in writers:
                Path(drafts, path.name).chmod(0o600)
                Path(drafts, path.name).replace(path)
    except OSError as error:
        raise RnsrError(f"cannot write to {folder}: {error.strerror or error}") from error


def move_aside(path: Path) -> Path:
    """To the first free name such as `name.1.txt`."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
