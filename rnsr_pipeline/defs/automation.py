"""A schedule and a sensor for each corpus."""

import json
import time
from typing import Any

import dagster as dg

from rnsr_pipeline.defs.resources import PARTITION_TAG
from rnsr_pipeline.publish.fingerprint import fingerprint
from rnsr_pipeline.publish.target import Target


def build_schedule(target: Target, job: Any) -> dg.ScheduleDefinition:
    assert target.spec

    @dg.schedule(
        name=f"{_plain(target.name)}_schedule",
        job=job,
        cron_schedule=target.spec.schedule,
        execution_timezone=target.spec.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def on_time(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if _is_queued(context.instance, target):
            return dg.SkipReason("A run of this corpus is already waiting.")
        return dg.RunRequest(partition_key=target.name)

    return on_time


def build_sensor(target: Target, job: Any) -> dg.SensorDefinition:
    assert target.spec
    settle_seconds = target.spec.settle_seconds

    @dg.sensor(
        name=f"{_plain(target.name)}_changes",
        job=job,
        minimum_interval_seconds=target.spec.watch_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def on_change(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a run once files have changed, and have then stayed as they are for a while."""
        state = json.loads(context.cursor or "{}")
        seen, now = fingerprint(target), time.time()
        if seen != state.get("seen"):
            state |= {"seen": seen, "since": now}
        result: dg.RunRequest | dg.SkipReason
        if seen == state.get("started"):
            result = dg.SkipReason("Nothing has changed.")
        elif now - state["since"] < settle_seconds:
            result = dg.SkipReason("Waiting for the files to settle.")
        elif _is_queued(context.instance, target):
            result = dg.SkipReason("A run of this corpus is already waiting.")
        else:
            state["started"], result = seen, dg.RunRequest(partition_key=target.name)
        context.update_cursor(json.dumps(state))
        return result

    return on_change


def _is_queued(instance: dg.DagsterInstance, target: Target) -> bool:
    """The queue lets one run of a corpus go at a time, so a second need only wait there."""
    return bool(
        instance.get_runs_count(
            dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED], tags={PARTITION_TAG: target.name})
        )
    )


def _plain(name: str) -> str:
    return name.replace("-", "_")
