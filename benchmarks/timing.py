"""Time a command together with the processes that it starts."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

RNSR = str(Path(sys.executable).with_name("rnsr"))


class Cost(NamedTuple):
    seconds: float
    core_seconds: float
    megabytes: float  # of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.core_seconds:.1f} core-s, {self.megabytes:.0f} MB"


def measure(command: Sequence[str | Path], cache: Path | None = None, **variables: str) -> Cost:
    """Without a `cache`, the command gets an empty store."""
    with tempfile.TemporaryDirectory() as empty:
        environment = (
            os.environ
            | dict.fromkeys(("RNSR_CACHE_DIR", "RNSR_DATA_DIR"), str(cache or empty))
            | variables
        )
        started = time.perf_counter()
        child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        usage: resource.struct_rusage
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median_seconds(work: Callable[[], object], times: int = 9) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=times))


def report(name: str, figure: str, beside: str = "") -> None:
    print(f"{name:52} {figure}{beside and '  | '}{beside}", flush=True)
