"""Run a trajectory's cells again with no model, and say what has come out differently."""

import json
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from rnsr_query.agent.run import Run
from rnsr_query.agent.trajectory import Trajectory, read_events
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.models.gateway import Gateway, gateway_for
from rnsr_query.settings import load_settings
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.recheck import receipt_changes
from rnsr_query.verify.result import Receipt

_COMPARED = {
    "cell": ("output", "error"),
    "answer": ("answer", "status", "citations", "receipt", "calculations"),
}
Events = list[dict[str, Any]]


def replay(safe: SafeSql, layer: WorkingLayer, path: Path) -> list[str]:
    events, layer.persists = read_events(path), False
    settings = load_settings(root_model=events[0]["model"], sub_model=events[0]["sub_model"])
    gateway = gateway_for(settings, timed=False)
    gateway.recorded = _sub_replies(events)
    with Run(safe, layer, gateway, Trajectory(None), events[0]["questions"]) as run:
        _repeat(run, events)
    return _differences(events, run.trajectory.events)


def resume(
    safe: SafeSql, layer: WorkingLayer, gateway: Gateway, question: str, path: Path | None
) -> Run:
    """A run that goes on from a trajectory, with its variables, or that starts one."""
    events = read_events(path) if path and path.exists() else []
    run = Run(
        safe,
        layer,
        gateway,
        Trajectory(None if events else path),
        events[0]["questions"] if events else [question],
    )
    gateway.recorded = _sub_replies(events)
    _repeat(run, events)
    gateway.recorded, run.trajectory.path = None, path
    return run


def _sub_replies(events: Events) -> dict[str, list[tuple[str, str]]]:
    replies = defaultdict(list)
    for event in events:
        if "request" in event:
            replies[event["request"]].append((event["reply"], event["finish"]))
    return replies


def _repeat(run: Run, events: Events) -> None:
    run.tools.hits_have_ids = not events or events[0].get("hits_have_ids", False)
    for event in events:
        if event["event"] == "reply":
            run.take_turn(event["text"])
        elif event["event"] == "recover":
            run.recover()
        elif event["event"] == "reopen":
            run.reopen()


def _differences(before: Events, now: Events) -> list[str]:
    found = []
    for kind, keys in _COMPARED.items():
        # Running out of turns or money is not something that cells can do again.
        runs = (
            [
                e
                for e in events
                if e["event"] == kind and e.get("status") not in ("budget_exhausted", "error")
            ]
            for events in (before, now)
        )
        for number, (old, new) in enumerate(zip_longest(*runs, fillvalue={}), 1):
            found += [
                f"{kind} {number}, {key}: {_change(old.get(key), new.get(key))}"
                for key in keys
                if _differs(key, old.get(key), new.get(key))
            ]
    return found


def _differs(key: str, old: Any, new: Any) -> bool:
    """What an earlier version did not record is no difference."""
    if key == "receipt" and old and new:
        saved, fresh = (msgspec.convert(receipt, Receipt) for receipt in (old, new))
        return saved.sql != fresh.sql or any(receipt_changes(saved, fresh))
    return bool((old or None) != (new or None))


def _change(old: Any, new: Any) -> str:
    was, now = json.dumps(old, ensure_ascii=False), json.dumps(new, ensure_ascii=False)
    start = max(
        0, next((n for n, pair in enumerate(zip_longest(was, now)) if len(set(pair)) > 1), 0) - 40
    )
    return f"was {was[start : start + 160]}, and is {now[start : start + 160]}"
