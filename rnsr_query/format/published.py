"""Corpora that are published by name, and their earlier versions."""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rnsr_query.errors import CorpusError
from rnsr_query.format.connect import connect
from rnsr_query.format.describe import some
from rnsr_query.format.lookups import read_manifest

if TYPE_CHECKING:
    from rnsr_query.settings import Settings

NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"


def published_path(name: str, settings: "Settings") -> Path:
    return settings.data / "corpora" / name / "corpus.db"


def all_published(settings: "Settings") -> list[Path]:
    return sorted(settings.data.glob("corpora/*/corpus.db"))


def earlier_versions(corpus: Path) -> list[Path]:
    """The newest first."""
    return sorted(corpus.parent.glob("earlier/*.db"), reverse=True)


def resolve(corpus: str | os.PathLike[str]) -> Path:
    """A file, or else a name, or else a folder. `NAME@1` is the version before the current one."""
    path = Path(corpus)
    named = re.fullmatch(rf"({NAME})(?:@([1-9]\d*))?", os.fspath(corpus))
    if path.is_file() or not named:
        return path
    from rnsr_query.settings import load_settings

    settings = load_settings()
    current = published_path(named[1], settings)
    if not current.exists():
        if named[1] in settings.corpora and not path.exists():
            raise CorpusError(
                f"{named[1]} is not published yet; run: rnsr ingest --corpus {named[1]}"
            )
        if not path.exists() and (names := [p.parent.name for p in all_published(settings)]):
            raise CorpusError(f"{path} does not exist; the published corpora are {some(names, 10)}")
        return path
    versions = [current, *earlier_versions(current)]
    if int(named[2] or 0) >= len(versions):
        raise CorpusError(f"{named[1]} has {len(versions) - 1} earlier version(s)")
    return versions[int(named[2] or 0)]


def summary_of(corpus: Path) -> dict[str, Any]:
    with closing(connect(corpus)) as db:
        manifest = read_manifest(db)
    counts = {key: manifest[key] for key in ("built", "documents", "pages", "tables", "digest")}
    return {"path": str(corpus), **counts}
