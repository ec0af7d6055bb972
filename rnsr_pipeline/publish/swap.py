"""Move a finished corpus beside its target, and swap it in."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from rnsr_pipeline.publish.gate import require_passed
from rnsr_pipeline.publish.history import set_names_aside
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.stages import build_manifest, is_published, sync
from rnsr_query.errors import DamagedCorpus, NoCorpus, RnsrError
from rnsr_query.format.carry_over import Carried, carry_over, has_work
from rnsr_query.format.connect import connect, require_corpus
from rnsr_query.format.files import private_folder
from rnsr_query.format.lookups import read_manifest
from rnsr_query.format.published import earlier_versions
from rnsr_query.format.set_aside import SetAside
from rnsr_query.format.working import writing


def require_replaceable(output: Path) -> None:
    try:
        require_corpus(output)
    except NoCorpus:
        if output.exists():
            raise RnsrError(
                f"{output} exists and is not a corpus, so it is left alone; choose another -o"
            ) from None
    except DamagedCorpus:
        pass


def publish(plan: Plan, force: bool = False) -> bool:
    """False if the target is up to date. `force` publishes what fails the gate."""
    target = plan.target.output.resolve()
    staged = target if is_published(plan) else build_manifest(plan)
    if plan.target.spec and not force:
        require_passed(plan, staged)  # its rules may have changed, even if its files have not
    if staged == target:
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    # The name is the same each time, so that a draft which a kill left behind is replaced.
    draft = target.with_name(f".{plan.build_folder.path.name[:12]}.rnsr-draft")
    try:
        draft.unlink(missing_ok=True)
        staged.chmod(0o600)
        draft.touch(0o600, exist_ok=False)
        shutil.move(staged, draft)
        _swap_in(draft, target, plan)
    finally:
        draft.unlink(missing_ok=True)
    return True


def _opened(draft: Path) -> sqlite3.Connection:
    db = sqlite3.connect(draft)
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
    return db


def _swap_in(draft: Path, target: Path, plan: Plan) -> None:
    sync(draft)  # before the lock, so that writers wait only for what is left
    require_replaceable(target)
    # Nothing here may open the target but through SQLite, or the lock would be lost.
    with writing(target) as held:
        carried = _take_over(target, draft, plan)
        if target.exists():
            shutil.copymode(target, draft)
            if plan.target.spec and not plan.history.is_unfinished:
                _keep(target, plan.settings.versions_kept)
        if held and os.name == "nt":  # Windows cannot replace a file that is open
            held.close()
        draft.replace(target)
    if carried:
        carried[0].forget(*carried[1])


def _take_over(target: Path, draft: Path, plan: Plan) -> tuple[SetAside, Carried] | None:
    """Give the draft the old version's annotations and embeddings, and set aside the rest."""
    try:
        old = connect(target)
    except (NoCorpus, DamagedCorpus):
        return None
    with closing(old), closing(_opened(draft)) as new, new:
        aside = SetAside.of(read_manifest(old), plan.settings)
        set_names_aside(plan.history, new, aside)
        if not (has_work(old) or aside.paid_for()):
            return None
        carried = carry_over(old, new, aside)
    sync(draft)
    return aside, carried


def _keep(current: Path, count: int) -> None:
    kept = earlier_versions(current)
    if count and not (kept and kept[0].samefile(current)):
        link = (
            private_folder(current.parent / "earlier") / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}.db"
        )
        try:
            link.hardlink_to(current)
        except OSError:  # some file systems have no links
            link.with_suffix(".draft").touch(0o600)
            with (
                suppress(DamagedCorpus),
                closing(connect(current)) as db,
                closing(sqlite3.connect(link.with_suffix(".draft"))) as copy,
            ):
                db.backup(copy)
            link.with_suffix(".draft").replace(link)
    for outdated in earlier_versions(current)[count:]:
        outdated.unlink()
