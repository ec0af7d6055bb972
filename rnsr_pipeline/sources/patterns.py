"""Which files the include and exclude patterns let through."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from pathlib import Path


def wanted_in(
    folder: Path, include: Sequence[str], exclude: Sequence[str]
) -> Callable[[str], bool]:
    """A test of a path within the folder."""
    included, excluded = _matcher(include or ["*"], folder), _matcher(exclude, folder)
    return lambda path: not excluded(path) and included(path)


def _matcher(patterns: Sequence[str], folder: Path) -> Callable[[str], bool]:
    """A pattern may match any run of a path's names, and may begin with the folder's own."""
    names = folder.as_posix().lower().strip("/").split("/")
    starts = ["", *("/".join(names[first:]) + "/" for first in range(len(names)))]
    cleaned = (re.sub(r"^\.?/|/$", "", p.strip().lower().replace("\\", "/")) for p in patterns)
    globs = {pattern.removeprefix(start) for pattern in cleaned for start in starts}
    if not globs:
        return lambda path: False
    matches = re.compile("|".join(map(translate, sorted(globs)))).match

    def test(path: str) -> bool:
        parts = path.lower().split("/")
        runs = ((a, b) for a in range(len(parts)) for b in range(len(parts), a, -1))
        return any(matches("/".join(parts[a:b])) for a, b in runs)

    return test
