"""Time a command together with the processes that it starts."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

RNSR = str(Path(sys.executable).with_name("rnsr"))


class Cost(NamedTuple):
    seconds: float
    core_seconds: float
    megabytes: float  # of the largest process


def measure(command: Sequence[str | Path], cache: Path | None = None) -> Cost:
    """Without a `cache`, the command gets an empty store."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"RNSR_CACHE_DIR": str(cache or empty)}
        started = time.perf_counter()
        child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        usage: resource.struct_rusage
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
