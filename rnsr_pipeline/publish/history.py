"""What a new version takes from the published one, so that saved SQL goes on working."""

import json
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from rnsr_pipeline.publish.families import Header, read_mappings
from rnsr_pipeline.sources.doc_ids import plain_id
from rnsr_query.errors import DamagedCorpus, NoCorpus
from rnsr_query.format.connect import connect
from rnsr_query.format.lookups import digests_of_these_files, read_manifest
from rnsr_query.format.set_aside import SetAside, corpus_id_of
from rnsr_query.settings import Settings

MOST_DIGESTS = 200  # of earlier versions


@dataclass
class History:
    corpus_id: str = ""
    doc_ids: dict[str, str] = field(default_factory=dict)  # by path
    originals: set[str] = field(default_factory=set)  # the paths that are no one's duplicate
    family_names: dict[Header, str] = field(default_factory=dict)
    files: set[tuple[str, str | None]] = field(default_factory=set)
    digests: list[str] = field(default_factory=list)  # of versions that had just those files
    is_unfinished: bool = False  # it was published with scans pending


def history_of(corpus: Path, settings: Settings) -> History:
    with suppress(NoCorpus, DamagedCorpus), closing(connect(corpus)) as db:
        manifest = read_manifest(db)
        aside = SetAside.of(manifest, settings)
        history = History(corpus_id_of(manifest), dict(aside.read("SELECT * FROM document_ids")))
        history.digests = digests_of_these_files(manifest)[:MOST_DIGESTS]
        listed = "SELECT path, doc_id, duplicate_of FROM documents"
        for path, doc_id, duplicate_of in db.execute(listed):
            history.doc_ids.pop(path, None)  # the later of two paths gets an id that both had
            history.doc_ids[path] = doc_id
            history.originals.update([path] if duplicate_of is None else [])
        history.files = files_in(db)
        history.is_unfinished = bool(manifest.get("pending_pages"))
        for header, name in aside.read("SELECT * FROM family_names"):
            history.family_names[tuple(json.loads(header))] = name
        if not history.is_unfinished:  # or names would depend on which scans were read first
            history.family_names |= _found_families(db, manifest.get("declared_families"), settings)
        return history
    return History()


def _found_families(
    db: sqlite3.Connection, declared: list[str] | None, settings: Settings
) -> dict[Header, str]:
    """Those that rnsr.toml did not declare. Format 1 does not say which it did."""
    if declared is None:
        declared = [mapping.name for mapping in read_mappings(settings.families)]
    columns = "SELECT family, name FROM families JOIN table_columns ON table_name = family"
    return {
        tuple(name for _, name in names): family
        for family, names in groupby(db.execute(f"{columns} ORDER BY 1, 2"), itemgetter(0))
        if family not in declared
    }


def set_names_aside(history: History, new: sqlite3.Connection, aside: SetAside) -> None:
    """Those that the new version lacks, and that could not be worked out again."""
    paths = {path for (path,) in new.execute("SELECT path FROM documents")}
    names = Counter(map(plain_id, history.doc_ids.keys() | paths))
    aside.keep(
        "document_ids",
        [
            (path, doc_id)
            for path, doc_id in history.doc_ids.items()
            if path not in paths and (doc_id != plain_id(path) or names[doc_id] > 1)
        ],
    )
    families = {name for (name,) in new.execute("SELECT family FROM families")}
    gone = [
        (json.dumps(h), name) for h, name in history.family_names.items() if name not in families
    ]
    aside.keep("family_names", gone)


def files_in(db: sqlite3.Connection) -> set[tuple[str, str | None]]:
    """Each path, with its hash if the file was read."""
    return set(db.execute("SELECT path, iif(pages, sha256, NULL) FROM documents"))
