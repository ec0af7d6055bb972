"""Time a command together with the processes that it starts."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

RNSR = str(Path(sys.executable).with_name("rnsr"))
# A child's peak memory starts at its parent's, so a small process starts and times it.
_LAUNCHER = """
import os, sys, time
quiet, started = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)], time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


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
        launched = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        return Cost(*map(float, subprocess.check_output(launched, env=environment).split()))


def typical(command: Sequence[str | Path], times: int) -> float:
    return statistics.median(measure(command).seconds for _ in range(times))


def median_seconds(work: Callable[[], object], times: int = 9) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=times))


def report(name: str, figure: str, beside: str = "") -> None:
    print(f"{name:52} {figure}{beside and '  | '}{beside}", flush=True)
