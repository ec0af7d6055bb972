"""The time limit on one file. It ends the whole worker process."""

import faulthandler
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

LEAST_SECONDS = 0.001  # faulthandler takes no less than some time


class Watchdog:
    """It does nothing outside `watching`."""

    def __init__(self) -> None:
        self._nowhere: TextIO | None = None
        self._deadline = 0.0

    @contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        with Path(os.devnull).open("w") as self._nowhere:
            self._start(seconds)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
                self._nowhere = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a wait that has a limit of its own, and is no fault of the file."""
        left = self._deadline - time.monotonic()
        if self._nowhere:
            faulthandler.cancel_dump_traceback_later()
        try:
            yield
        finally:
            self._start(max(left, LEAST_SECONDS))

    def _start(self, seconds: float) -> None:
        if self._nowhere:
            self._deadline = time.monotonic() + seconds
            # This runs without the GIL, so it also ends a parser that hangs in C.
            faulthandler.dump_traceback_later(seconds, file=self._nowhere, exit=True)


WATCHDOG = Watchdog()  # faulthandler has one timer for a process
