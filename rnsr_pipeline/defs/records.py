"""Remove from Dagster's records the runs that saw a file which is gone."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import dagster as dg

from rnsr_pipeline.defs.trust import ATTENTION
from rnsr_pipeline.engine.store import Store


def prune_records(home: Path, store: Store, live: set[str | None], dry_run: bool) -> int:
    """Returns how many runs. The others stay, and with them the plots."""
    with dg.DagsterInstance.from_config(str(home)) as instance:
        stale = [
            run.run_id
            for run in instance.get_runs()
            if run.is_finished
            and _is_ours(run)
            and not set(store.runs.get(run.run_id, list[str | None]) or ["unknown"])
            <= live | {None}
        ]
        if dry_run or not stale:
            return len(stale)
        for run_id in stale:
            instance.delete_run(run_id)
            shutil.rmtree(home / "storage" / run_id, ignore_errors=True)
            (store.runs.path / run_id).unlink(missing_ok=True)
        for sha256 in set(instance.get_dynamic_partitions(ATTENTION.name or "")) - live:
            instance.delete_dynamic_partition(ATTENTION.name or "", sha256)
    for run_id in stale:
        for shard in home.glob(f"history/runs/{run_id}.db*"):
            shard.unlink()
    for path in home.glob("history/runs/index.db"):
        _scrub(path, stale)
    return len(stale)


def _is_ours(run: dg.DagsterRun) -> bool:
    origin = run.job_code_origin
    return "rnsr_pipeline" in repr(origin) if origin else run.job_name in ("ingest", "retry_failed")


def _scrub(index: Path, runs: list[str]) -> None:
    """Dagster leaves a deleted run's checks and latest events, and SQLite its free pages."""
    with closing(sqlite3.connect(index, timeout=60, isolation_level=None)) as db:
        for run_id in runs:
            db.execute("DELETE FROM asset_check_executions WHERE run_id = ?", (run_id,))
            db.execute(
                "UPDATE asset_keys SET last_materialization = NULL"
                " WHERE instr(last_materialization, ?)",
                (run_id,),
            )
        db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
