"""Real CPython on Linux, with an empty environment, Landlock, a seccomp allow-list and rlimits."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from rnsr_query.sandbox.base import (
    MOST_MEMORY,
    MOST_OUTPUT,
    RESTARTED,
    CellResult,
    SandboxUnavailable,
    Stopwatch,
    Tools,
    capped,
    prelude,
    serve,
)

LONGEST_MESSAGE = 16 << 20
START_SECONDS = 20


class CPythonSandbox:
    limits = (
        "It is Python 3 with the computing parts of the standard library (re, json, math, decimal,"
        " datetime, collections, itertools, statistics, difflib), and no pandas, files or network."
    )

    def __init__(self, tools: Tools, clock: Stopwatch) -> None:
        if sys.platform != "linux":
            raise SandboxUnavailable("the cpython sandbox needs Linux")
        self._tools, self._clock = tools, clock
        self._start()

    def _start(self) -> None:
        script = Path(__file__).with_name("child.py")
        self._child = subprocess.Popen(
            [sys.executable, "-sSP", "-X", "utf8", script, str(MOST_MEMORY), str(MOST_OUTPUT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PYTHONHASHSEED": "0"},  # so that sets print alike in a replay
            cwd="/",
            start_new_session=True,
        )
        try:
            self._converse(None, START_SECONDS)
            self._converse(json.dumps([prelude(), True]), START_SECONDS)
        except (OSError, ValueError) as error:
            self.close()
            raise SandboxUnavailable("the cpython sandbox needs Landlock and seccomp") from error

    def run(self, code: str, seconds: float) -> CellResult:
        try:
            output, length, error = json.loads(self._converse(json.dumps([code, False]), seconds))
            return CellResult(capped(str(output), int(length)), error and capped(str(error), 0))
        except (OSError, ValueError, TypeError, RecursionError):
            late = self._clock.elapsed >= seconds
            self.close()
            self._start()
            cause = f"ran for more than {seconds:g} s" if late else "crashed or sent too much"
            return CellResult("", f"The cell {cause}. {RESTARTED}")

    def _converse(self, message: str | None, seconds: float) -> str:
        """Send a message, and serve the child's calls until it is done."""
        assert self._child.stdin and self._child.stdout
        child, done = self._child, threading.Event()

        def watch() -> None:
            while (left := seconds - self._clock.elapsed) > 0:
                if done.wait(max(left, 0.01)):
                    return
            child.kill()

        self._clock.restart()
        threading.Thread(target=watch, daemon=True).start()
        try:
            while True:
                if message is not None:
                    self._child.stdin.write(message.encode() + b"\n")
                    self._child.stdin.flush()
                line = self._child.stdout.readline(LONGEST_MESSAGE).decode()
                kind, _, text = line.partition(" ")
                if kind not in ("call", "done") or not text.endswith("\n"):
                    raise ValueError("the child broke off")
                if kind == "done":
                    return text
                message = serve(self._tools, text)
        finally:
            done.set()

    def close(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:
            pass
