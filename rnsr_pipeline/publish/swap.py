"""Move a finished corpus beside its target, and swap it in."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from rnsr_pipeline.publish.gate import require_passed
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.stages import build_manifest, is_published, sync
from rnsr_query.corpus.connect import connect, format_version, require_known_format
from rnsr_query.corpus.published import earlier_versions
from rnsr_query.corpus.working import carry_over, has_work, writing
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.files import private_folder


def require_replaceable(output: Path) -> None:
    if not output.exists():
        return
    version = format_version(output) if output.is_file() else None
    if version is None:
        raise RnsrError(
            f"{output} exists and is not a corpus, so it is left alone; choose another -o"
        )
    require_known_format(output, version)


def publish(plan: Plan, force: bool = False) -> bool:
    """False if the target is up to date. `force` publishes what fails the gate."""
    target = plan.target.output.resolve()
    require_replaceable(target)
    staged = target if is_published(plan) else build_manifest(plan)
    if plan.target.spec and not force:
        require_passed(plan, staged)  # its rules may have changed, even if its files have not
    if staged == target:
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    # The name is the same each time, so that a draft which a kill left behind is replaced.
    draft = target.with_name(f".{plan.workshop.folder.name[:12]}.rnsr-draft")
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
    with writing(target) as held:
        with suppress(CorpusError), closing(connect(target)) as old:
            if has_work(old):
                with closing(_opened(draft)) as new, new:
                    carry_over(old, new)
                sync(draft)
        if target.exists():
            shutil.copymode(target, draft)
            if plan.target.spec:
                _keep(target, plan.settings.versions_kept)
        if held and os.name == "nt":  # Windows cannot replace a file that is open
            held.close()
        draft.replace(target)


def _keep(current: Path, count: int) -> None:
    kept = earlier_versions(current)
    if count and not (kept and kept[0].samefile(current)):
        link = (
            private_folder(current.parent / "earlier") / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}.db"
        )
        try:
            link.hardlink_to(current)
        except OSError:  # some file systems have no links
            shutil.copyfile(current, link.with_suffix(".draft"))
            link.with_suffix(".draft").replace(link)
    for outdated in earlier_versions(current)[count:]:
        outdated.unlink()
