"""The publish gate: Great Expectations over corpus-wide frames, which DuckDB assembles."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.stages import manifest_of
from rnsr_pipeline.publish.target import CorpusSpec
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format.annotations import column_names
from rnsr_query.format.connect import connect
from rnsr_query.format.names import quoted
from rnsr_query.format.typed import columns_of, create_typed

CHECKS = {
    "few_files_are_unread": "The share of files that failed, or were read only in part.",
    "few_tables_are_untrusted": (
        "The share of tables that failed a check, and that nobody has reviewed."
    ),
    "documents_did_not_fall": "The fall in readable documents since the published version.",
    "expectations_hold": "The corpus's own expectations, from rnsr.toml.",
}
DEFAULT_SHARE, ALWAYS_ALLOWED = 0.25, 2
_COUNTS = """
    SELECT *, greatest($before - readable, 0) AS fall FROM (
        SELECT count(*) FILTER (status != 'skipped') AS files,
               count(*) FILTER (status IN ('failed', 'partial')) AS unread,
               count(*) FILTER (status IN ('ok', 'partial')) AS readable FROM documents
    ), (SELECT count(*) AS tables, count(*) FILTER (trust = 'untrusted') AS untrusted
        FROM source_tables)"""


class Verdict(Struct):
    check: str
    passed: bool
    detail: str


class GateFailed(RnsrError):
    pass


def require_passed(plan: Plan, staged: Path) -> None:
    if reasons := [verdict.detail for verdict in judge(plan, staged) if not verdict.passed]:
        name, why = plan.target.name, "; ".join(reasons)
        if staged == plan.target.output.resolve():
            raise GateFailed(f"{name} stays as it was published, but fails its gate: {why}")
        raise GateFailed(
            f"{name} was not published, and any earlier version stays: {why}."
            f" To publish it as it is: rnsr ingest --corpus {name} --force"
        )


def judge(plan: Plan, staged: Path) -> list[Verdict]:
    """One verdict for each of `CHECKS`."""
    spec, now, before = plan.target.spec, _readable(staged, plan), 0
    assert spec
    with suppress(CorpusError):
        before = _readable(plan.target.output, plan)
    key = key_of(plan.build_key, spec.gate, spec.expectations, max(before, now))
    known = plan.build_folder.get("gate", tuple[str, list[Verdict]])
    if not known or known[0] != key:
        with (
            closing(connect(staged)) as db,
            tempfile.TemporaryDirectory(dir=plan.build_folder.path) as shards,
        ):
            known = key, _judge(_Frames(db, Path(shards)), spec, before)
        plan.build_folder.put("gate", known)
    return known[1]


def _readable(corpus: Path, plan: Plan) -> int:
    statuses = manifest_of(corpus, plan)["documents_by_status"]
    return int(statuses["ok"] + statuses["partial"])


class _Frames:
    """Relations of a staged corpus as Parquet shards, and queries over them as data frames."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        import duckdb

        self._db, self._folder = db, folder
        self._duck = duckdb.connect(config={"autoinstall_known_extensions": False})
        self._views: set[str] = set()

    def query(self, sql: str, relations: list[str], **params: Any) -> Any:
        import polars

        for name in set(relations) - self._views:
            if not column_names(self._db, name) and not create_typed(
                self._db, name, temporary=True
            ):
                raise LookupError(f"the corpus has no {name}")
            types = {"REAL": polars.Float64, "FLOAT": polars.Float64, "INTEGER": polars.Int64}
            described = self._db.execute(f"PRAGMA table_info({quoted(name)})")
            schema = {row[1]: types.get(row[2], polars.String) for row in described}
            rows = self._db.execute(f"SELECT * FROM {quoted(name)}").fetchall()
            shard = self._folder / f"{len(self._views)}.parquet"
            dates = [c.name for c in columns_of(self._db, name) if c.type == "date"]
            dates += ["date"] * (name in ("documents", "fields", "cells"))
            frame = polars.DataFrame(rows, schema, orient="row")
            frame.with_columns(
                polars.col(dates).str.to_date("%Y-%m-%d", strict=False)
            ).write_parquet(shard)
            self._duck.read_parquet(str(shard)).create_view(name)
            self._views.add(name)
        return self._duck.execute(sql, params).df()


def _judge(frames: _Frames, spec: CorpusSpec, before: int) -> list[Verdict]:
    counts = frames.query(_COUNTS, ["documents", "source_tables"], before=before)
    validator, gate = _Validator(), spec.gate
    limits = [
        ("unread", counts.files[0], gate.max_unread_share, "files were not read in full"),
        ("untrusted", counts.tables[0], gate.max_untrusted_share, "tables are untrusted"),
        ("fall", before, gate.max_fall_share, "documents are gone"),
    ]
    verdicts = []
    for check, (column, whole, share, words) in zip(CHECKS, limits, strict=False):
        most = (
            max(ALWAYS_ALLOWED, int(DEFAULT_SHARE * whole))
            if share is None
            else int(share * whole + 1e-9)
        )
        bound = {"column": column, "max_value": most}
        failures = validator.failures(counts, [("expect_column_max_to_be_between", bound)])
        detail = f"{counts[column][0]:,} of {whole:,} {words} (max_{column}_share allows {most:,})"
        verdicts.append(Verdict(check, not failures, detail))
    failed = [line for wish in spec.expectations for line in _unmet(dict(wish), frames, validator)]
    detail = "; ".join(failed) or f"{len(spec.expectations)} expectation(s) hold"
    return [*verdicts, Verdict("expectations_hold", not failed, detail)]


def _unmet(wish: dict[str, Any], frames: _Frames, validator: "_Validator") -> list[str]:
    relation, kind, where = (str(wish.pop(key, "")) for key in ("on", "type", "where"))
    suite = [(kind, wish)]
    if not wish.pop("allow_null", False) and kind == "expect_column_values_to_be_between":
        # Great Expectations passes over NULL, which here may be an amount that was not read.
        suite.append(
            (
                "expect_column_values_to_not_be_null",
                {k: wish[k] for k in ("column", "mostly") if k in wish},
            )
        )
    try:
        frame = frames.query(f"FROM {quoted(relation)} WHERE {where or 'true'}", [relation])
        if "column" in wish and wish["column"] not in frame:
            raise LookupError(f"it has no column {wish['column']}")
        if "column" in wish and frame[wish["column"]].dtype.kind == "M":
            bounds = wish.keys() & {"min_value", "max_value"}
            wish.update({key: datetime.fromisoformat(str(wish[key])) for key in bounds})
        failures = validator.failures(frame, suite) if len(frame) else ["it has no rows to test"]
    except Exception as error:  # an expectation that cannot be tested has not been met
        failures = [f"{kind} cannot be tested: {' '.join(str(error).split())[:200]}"]
    return [f"{relation}: {failure}" for failure in failures]


class _Validator:
    def __init__(self) -> None:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        import great_expectations as gx
        from great_expectations.data_context.types.base import ProgressBarsConfig

        self._gx: Any = gx
        context = self._gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("store").add_dataframe_asset("frame")
        self._batches = asset.add_batch_definition_whole_dataframe("whole")

    def failures(self, frame: Any, wishes: list[tuple[str, dict[str, Any]]]) -> list[str]:
        suite = self._gx.ExpectationSuite("gate")
        for kind, arguments in wishes:
            named = getattr(self._gx.expectations, kind.title().replace("_", ""), None)
            if named is None:
                raise LookupError("Great Expectations has no such type")
            suite.add_expectation(named(**arguments))
        failures = []
        for outcome in self._batches.get_batch({"dataframe": frame}).validate(suite).results:
            if not outcome.success:
                found, asked = outcome.result, outcome.expectation_config
                seen = (
                    f"it has {found['observed_value']}"
                    if "observed_value" in found
                    else "it could not be tested"
                )
                if "unexpected_count" in found:
                    seen = (
                        f"{found['unexpected_count']:,} value(s) fail,"
                        f" such as {found['partial_unexpected_list'][:3]}"
                    )
                failures.append(f"{asked.type} on {asked.kwargs.get('column', 'its rows')}: {seen}")
        return failures
