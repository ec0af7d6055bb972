"""Type each table, check it, and give one that fails its second chances."""

from typing import Any

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.retries import retried_tables
from rnsr_pipeline.steps.second_chances.ladder import awaits_retry, reextract_tables, rungs_for
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.type.column_types import type_tables


def _rungs(job: Job) -> list[str]:
    return rungs_for(job.settings) if job.file.reader == "pdf" else []


def _reextract(job: Job) -> dict[int, Table]:
    failing = {n: table for n, table in enumerate(job.run(CHECKED)) if table.trust == "untrusted"}
    if not failing:
        return {}
    return reextract_tables(job.run(PARSED), failing, _rungs(job), job, retried_tables(job))


def _reextraction_settings(job: Job) -> Any:
    rungs = _rungs(job)
    return rungs, "vision" in rungs and job.settings.vision_model, job.file.amended.get("tables")


def tables_as_read(job: Job) -> list[Table]:
    """After their second chances, and before any review."""
    again = job.run(REEXTRACTED)
    return [again.get(index, table) for index, table in enumerate(job.run(CHECKED))]


TYPED = Step("typed_tables", list[Table], lambda job: type_tables(job.run(PARSED)), (PARSED,))
CHECKED = Step(
    "validation_results",
    list[Table],
    lambda job: check_tables(job.run(PARSED), job.run(TYPED)),
    (TYPED,),
)
REEXTRACTED = Step(
    "reextracted_tables",
    dict[int, Table],
    _reextract,
    (CHECKED,),
    reads=_reextraction_settings,
    is_provisional=awaits_retry,
)
