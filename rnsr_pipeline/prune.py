"""Remove what no corpus needs any more, so that a deleted file leaves nothing behind."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from rnsr_pipeline.review.lines import forget_edits, path_of
from rnsr_pipeline.review.reviews import load_reviews, reviews_folder
from rnsr_pipeline.store import Shelf, Store
from rnsr_pipeline.workshop import last_ingest, lock_of
from rnsr_query.corpus.connect import connect
from rnsr_query.corpus.published import all_published, earlier_versions, published_path
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.settings import Settings, config_path


@dataclass
class Pruned:
    removed: dict[str, int] = field(default_factory=dict)
    bytes: int = 0
    notes: list[str] = field(default_factory=list)


def prune(
    settings: Settings, keep: int, everything: bool, dry_run: bool, closed: Sequence[str] = ()
) -> Pruned:
    """`keep` counts earlier versions. `everything` adds trajectories and gone files' reviews.

    The corpora that `closed` names are removed whole.
    """
    for name in closed:
        if name in settings.corpora:
            raise RnsrError(f"first take [corpora.{name}] out of {config_path()}")
        if published_path(name, settings) not in all_published(settings):
            raise RnsrError(f"no corpus is published as {name}; see: rnsr corpora")
    store, pruned = Store(settings.cache), Pruned()

    def remove(kind: str, paths: list[Path]) -> None:
        pruned.removed[kind] = len(paths)
        for path in paths:
            pruned.bytes += sum(p.stat().st_size for p in (path, *path.rglob("*")) if p.is_file())
            if not dry_run:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    with ExitStack() as locks:
        workshops = [Shelf(folder) for folder in sorted(store.root.glob("builds/*"))]
        for workshop in workshops:
            locks.enter_context(lock_of(workshop))
        if closed:
            remove("corpora", [published_path(name, settings).parent for name in closed])
        live: set[str | None] = set()
        leftovers = list(store.root.glob("spending/*"))
        for workshop in workshops:
            hashes, stale = _look_over(workshop, store, pruned.notes)
            live |= hashes
            leftovers += stale
        remove("build leftovers", leftovers)
        remove(
            "earlier versions",
            [p for c in all_published(settings) for p in earlier_versions(c)[keep:]],
        )
        held = [*store.root.glob("files/*/*"), *store.retries.folder.glob("*")]
        remove("files' results", [path for path in held if path.name[:64] not in live])
        # What people typed cannot be made again, so the store's word alone is not enough.
        in_use = live.union(*map(_hashes_in, all_published(settings)))
        kept = {
            "trajectories": list(settings.cache.glob("trajectories/*")),
            "reviews of gone files": [
                p
                for p in reviews_folder(settings).glob("*.json")
                if p.name[:64] not in in_use and not _is_still_there(p.name[:64], settings)
            ],
        }
        for kind, paths in kept.items():
            if everything:
                remove(kind, paths)
            elif paths:
                pruned.notes.append(
                    f"{len(paths):,} {kind} are kept, and may quote deleted files;"
                    " --all removes them"
                )
        lines = forget_edits(in_use, settings, dry_run or not everything)
        if everything:
            pruned.removed["edited lines of gone files"] = lines
        elif lines:
            pruned.notes.append(
                f"{lines:,} edited lines of gone files are kept; --all removes them"
            )
        homes = [
            *settings.data.glob("dagster/*"),
            *map(Path, filter(None, [os.environ.get("DAGSTER_HOME")])),
        ]
        for home in filter(lambda home: (home / "history").is_dir(), homes):
            from rnsr_pipeline.defs.records import prune_records

            runs = prune_records(home, store, live, dry_run)
            pruned.removed["Dagster runs"] = pruned.removed.get("Dagster runs", 0) + runs
    return pruned


def _hashes_in(corpus: Path) -> set[str | None]:
    with suppress(CorpusError), closing(connect(corpus)) as db:
        return {sha256 for (sha256,) in db.execute("SELECT sha256 FROM documents")}
    return set()


def _is_still_there(sha256: str, settings: Settings) -> bool:
    """Whether a reviewed file is where it was, or in the corpus that it was reviewed in."""
    for review in load_reviews(sha256, settings):
        with suppress(OSError), path_of(review.place).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                return True
        if sha256 in _hashes_in(path_of(review.corpus)):
            return True
    return False


def _look_over(
    workshop: Shelf, store: Store, notes: list[str]
) -> tuple[set[str | None], list[Path]]:
    """The hashes of the files that a corpus needs, and what of its workshop can go."""
    last = last_ingest(workshop)
    everything = [path for path in workshop.folder.iterdir() if path.name != "lock"]
    if last is None:
        return set(), everything
    output = Path(os.fsdecode(last.output))
    gone = [f.path for f in last.drive.files if not f.parent and not os.path.lexists(f.location)]
    if output.is_relative_to(store.root.resolve()) and gone:  # a folder's, made for a query
        return set(), everything + [output] * output.exists()
    if not (output.exists() or output.with_name("owner").exists()):
        return set(), everything
    hashes = {file.sha256 for file in last.drive.files}
    with suppress(CorpusError), closing(connect(output)) as db:
        gone += [
            path
            for path, sha256 in db.execute("SELECT path, sha256 FROM documents")
            if sha256 not in hashes
        ]
    if gone:
        notes.append(
            f"{output} still holds {len(gone):,} deleted or changed file(s),"
            f" such as {gone[0]}; ingest it, or remove it, then run gc again"
        )
    return hashes, [path for path in everything if path.name not in ("last", "hashes", "attention")]
