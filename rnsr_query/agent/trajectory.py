"""The record of one run, as JSON Lines that only its owner can read."""

import json
import os
import secrets
import threading
import time
from pathlib import Path
from typing import Any

from rnsr_query.errors import RnsrError
from rnsr_query.format.files import private_folder

TRAJECTORY_VERSION = 1


class Trajectory:
    """With no path, its events are only kept in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path, self.events = path, list[dict[str, Any]]()
        self._lock = threading.Lock()

    def record(self, event: str, **details: Any) -> None:
        line = json.dumps({"event": event, **details}, default=str)
        if len(key := os.environ.get("OPENAI_API_KEY", "")) > 8:
            line = line.replace(key, "[key]")
        with self._lock:
            self.events.append(json.loads(line))
            if self.path:
                with open(
                    self.path,
                    "a",
                    encoding="utf-8",
                    opener=lambda p, flags: os.open(p, flags, 0o600),
                ) as file:
                    print(line, file=file)


def new_path(cache: Path) -> Path:
    return (
        private_folder(cache / "trajectories")
        / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}.jsonl"
    )


def read_events(path: Path) -> list[dict[str, Any]]:
    """A last line that a kill cut short is left out."""
    try:
        events = list(map(json.loads, path.read_text(encoding="utf-8").split("\n")[:-1]))
        version = events[0]["version"]
    except (ValueError, LookupError, TypeError) as error:
        raise RnsrError(f"{path} is not a trajectory") from error
    if version > TRAJECTORY_VERSION:
        raise RnsrError(f"{path} has trajectory format {version}; upgrade rnsr-docdb")
    return events
