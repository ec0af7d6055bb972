"""What both back ends promise."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Protocol

from rnsr_query.errors import RnsrError

MOST_OUTPUT = 6_000  # characters of a cell's output that are shown
MOST_MEMORY = 2 << 30
RESTARTED = "The sandbox was restarted, so all variables are gone."

Tools = dict[str, Callable[..., Any]]


class SandboxUnavailable(RnsrError):
    pass


@dataclass(frozen=True)
class CellResult:
    output: str
    error: str | None = None


class Stopwatch:
    """A cell's own time, without its waits for a model."""

    def __init__(self) -> None:
        self._started, self._paused_at = 0.0, 0.0

    def restart(self) -> None:
        self._started = time.monotonic()

    @property
    def elapsed(self) -> float:
        return (self._paused_at or time.monotonic()) - self._started

    @contextmanager
    def paused(self, has_waited: Callable[[], bool]) -> Iterator[None]:
        """The time counts after all, unless it `has_waited` by the end."""
        self._paused_at = time.monotonic()
        try:
            yield
        finally:
            self._started += (time.monotonic() - self._paused_at) * has_waited()
            self._paused_at = 0.0


class Sandbox(Protocol):
    limits: str  # what the model must know about this Python

    def run(self, code: str, seconds: float) -> CellResult: ...

    def close(self) -> None: ...


def prelude() -> str:
    return files(__package__).joinpath("prelude.txt").read_text(encoding="utf-8")


def serve(tools: Tools, request: str) -> str:
    """Answer one call from the child. Both are JSON, and nothing in the call is trusted."""
    try:
        name, arguments = json.loads(request)
        if name not in tools:
            raise RnsrError(f"there is no tool called {name}")
        return json.dumps(tools[name](*arguments), default=bytes.hex)
    except (
        RnsrError,
        TypeError,
        ValueError,
        OverflowError,
        RecursionError,
        sqlite3.Error,
    ) as error:
        return json.dumps({"error": str(error)})


def capped(output: str, length: int) -> str:
    """`output` is the start of what was printed, which was `length` characters in all."""
    output = output[:MOST_OUTPUT].encode(errors="replace").decode()
    if length <= MOST_OUTPUT:
        return output
    return f"{output}\n[{length - MOST_OUTPUT:,} more characters were cut. Print less.]"
