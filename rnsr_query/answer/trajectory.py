"""The record of one run, as JSON Lines that only its owner can read."""

import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

TRAJECTORY_VERSION = 1


class Trajectory:
    def __init__(self, cache: Path, **start: Any) -> None:
        folder = cache / "trajectories"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, self.path = tempfile.mkstemp(".jsonl", time.strftime("%Y%m%d-%H%M%S-"), folder)
        self._file = os.fdopen(handle, "w", encoding="utf-8")
        self.record("start", version=TRAJECTORY_VERSION, **start)

    def record(self, event: str, **details: Any) -> None:
        print(json.dumps({"event": event, **details}, default=str), file=self._file, flush=True)

    def close(self) -> None:
        self._file.close()
