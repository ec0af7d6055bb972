"""Caps on model calls. The most that a call can cost is set aside before it is made."""

import json
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rnsr_query.errors import BudgetExhausted
from rnsr_query.format.files import private_folder, write_atomically

Cost = dict[str, float]  # by cap: "dollars", "tokens" (of models with no price) and "sub-calls"
_SETTINGS = {"dollars": "dollars", "tokens": "tokens", "sub-calls": "sub_calls"}


@dataclass
class Usage:
    calls: int = 0
    sub_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0.0  # None once a model with no known price has been called


class Budget:
    def __init__(self, caps: Cost, prefix: str = "max") -> None:
        """`prefix` begins the names of the settings that the caps come from."""
        self.caps, self._prefix = caps, prefix
        self._lock = threading.Lock()
        self._books: dict[str, Counter[str]] = {"spent": Counter(), "reserved": Counter()}

    @contextmanager
    def _opened(self) -> Iterator[dict[str, Counter[str]]]:
        with self._lock:
            yield self._books

    def left(self, name: str) -> float:
        with self._opened() as books:
            return self.caps[name] - books["spent"][name]

    def reserve(self, most: Cost, deadline: float) -> None:
        """Waits while only other calls' reservations are in the way."""
        while True:
            with self._opened() as books:
                spent, reserved = books["spent"], books["reserved"]
                over = [n for n in most if spent[n] + reserved[n] + most[n] > self.caps[n]]
                if not over:
                    reserved.update(most)
                    return
                if time.monotonic() > deadline or any(
                    spent[n] + most[n] > self.caps[n] for n in over
                ):
                    raise BudgetExhausted(
                        f"another call could pass the cap of {self.caps[over[0]]:,.10g} {over[0]}"
                        f" (the setting {self._prefix}_{_SETTINGS[over[0]]})"
                    )
            time.sleep(0.02)

    def settle(self, most: Cost, actual: Cost) -> None:
        with self._opened() as books:
            books["reserved"].subtract(most)
            books["spent"].update(actual)


class SharedBudget(Budget):
    """One that several processes or machines draw on, through a file."""

    def __init__(self, caps: Cost, prefix: str, path: Path) -> None:
        super().__init__(caps, prefix)
        self._path = path

    @contextmanager
    def _opened(self) -> Iterator[dict[str, Counter[str]]]:
        from filelock import FileLock

        with FileLock(private_folder(self._path.parent) / "lock"):
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else self._books
            books = {name: Counter(figures) for name, figures in saved.items()}
            yield books
            write_atomically(self._path, json.dumps(books).encode())
