"""Remove what no corpus needs any more, so that a deleted file leaves nothing behind."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from rnsr_pipeline.engine.store import Store, StoreFolder
from rnsr_pipeline.publish.build_state import last_ingest, lock_of
from rnsr_pipeline.publish.edited_lines import forget_edits, path_of
from rnsr_pipeline.steps.reviews import Review, load_reviews, reviews_folder
from rnsr_pipeline.steps.store_migrations import upgrade_store
from rnsr_pipeline.steps.trade_reviews import SUFFIX, TradeReview, load_trade_reviews
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format.connect import connect
from rnsr_query.format.lookups import read_manifest
from rnsr_query.format.published import all_published, earlier_versions, published_path
from rnsr_query.format.set_aside import SetAside, set_aside_folder
from rnsr_query.settings import Settings, config_path

PruneRuns = Callable[[Store, set[str | None], bool], int | None]
"""Given the live files, removes the records of runs that saw others, and counts them."""


@dataclass
class Pruned:
    removed: dict[str, int] = field(default_factory=dict)
    bytes: int = 0
    notes: list[str] = field(default_factory=list)


def prune(
    settings: Settings,
    keep: int,
    everything: bool,
    dry_run: bool,
    closed: Sequence[str],
    prune_runs: PruneRuns,
) -> Pruned:
    """`keep` counts earlier versions. The corpora that `closed` names are removed whole.

    `everything` adds trajectories, and what was paid for or typed for files that are gone.
    """
    for name in closed:
        if name in settings.corpora:
            raise RnsrError(f"first take [corpora.{name}] out of {config_path()}")
        if published_path(name, settings) not in all_published(settings):
            raise RnsrError(f"no corpus is published as {name}; see: rnsr corpora")
    upgrade_store(settings)
    store, pruned = Store(settings.cache), Pruned()

    def remove(kind: str, paths: list[Path]) -> None:
        pruned.removed[kind] = len(paths)
        for path in paths:
            pruned.bytes += sum(p.stat().st_size for p in (path, *path.rglob("*")) if p.is_file())
            if not dry_run:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    with ExitStack() as locks:
        build_folders = [StoreFolder(folder) for folder in sorted(store.root.glob("builds/*"))]
        for build_folder in build_folders:
            locks.enter_context(lock_of(build_folder))
        if closed:
            corpora = [published_path(name, settings) for name in closed]
            held_back = [path for corpus in corpora for path in _set_aside_for(corpus, settings)]
            remove("corpora's gone files", held_back)
            remove("corpora", [corpus.parent for corpus in corpora])
        live: set[str | None] = set()
        leftovers = list(store.root.glob("spending/*"))
        for build_folder in build_folders:
            hashes, stale = _look_over(build_folder, store, pruned.notes)
            live |= hashes
            leftovers += stale
        remove("build leftovers", leftovers)
        remove(
            "earlier versions",
            [p for c in all_published(settings) for p in earlier_versions(c)[keep:]],
        )
        held = [*store.root.glob("files/*/*"), *store.retries.path.glob("*")]
        remove("files' results", [path for path in held if path.name[:64] not in live])
        # What people typed cannot be made again, so the store's word alone is not enough.
        in_use = live.union(*map(_hashes_in, all_published(settings)))
        asides = list(map(SetAside, set_aside_folder(settings).glob("*.db")))
        remove("gone files' names", [aside.path for aside in asides if not aside.paid_for()])
        asides = [aside for aside in asides if aside.paid_for()]
        for aside in () if dry_run else asides:
            aside.forget_names()
        kept = {
            "sets of annotations, grid cells and embeddings of gone files": [
                aside.path for aside in asides
            ],
            "trajectories": list(settings.cache.glob("trajectories/*")),
            "reviews of gone files": [
                p
                for p in reviews_folder(settings).glob("*.json")
                if not any(_is_still_there(r, in_use) for r in _reviews_in(p, settings))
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
        if (runs := prune_runs(store, live, dry_run)) is not None:
            pruned.removed["Dagster runs"] = runs
    return pruned


def _set_aside_for(corpus: Path, settings: Settings) -> list[Path]:
    with suppress(CorpusError), closing(connect(corpus)) as db:
        path = SetAside.of(read_manifest(db), settings).path
        return [path] * path.exists()
    return []


def _hashes_in(corpus: Path) -> set[str | None]:
    with suppress(CorpusError), closing(connect(corpus)) as db:
        return {sha256 for (sha256,) in db.execute("SELECT sha256 FROM documents")}
    return set()


def _reviews_in(path: Path, settings: Settings) -> Sequence[Review | TradeReview]:
    load = load_trade_reviews if path.name.endswith(SUFFIX) else load_reviews
    return load(path.name[:64], settings)


def _is_still_there(review: Review | TradeReview, in_use: set[str | None]) -> bool:
    """Whether its file, as it was or as it became, is in a corpus or where it was last seen."""
    if in_use.intersection(review.contents):
        return True
    for place in review.places:
        with suppress(OSError), path_of(place).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in review.contents:
                return True
    return not _hashes_in(path_of(review.corpus)).isdisjoint(review.contents)


def _look_over(
    build_folder: StoreFolder, store: Store, notes: list[str]
) -> tuple[set[str | None], list[Path]]:
    """The hashes of the files that a corpus needs, and what of its build folder can go."""
    last = last_ingest(build_folder)
    everything = [path for path in build_folder.path.iterdir() if path.name != "lock"]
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
