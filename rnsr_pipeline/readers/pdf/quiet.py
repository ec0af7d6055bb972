"""Keep what PDF libraries say about a file off the terminal. It may quote the file's content."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_LOGGERS = ("camelot", "pdfminer", "pdfplumber", "playa", "pypdfium2")


def silence_logs() -> None:
    for name in _LOGGERS:
        logger = logging.getLogger(name)
        logger.propagate = False
        logger.handlers = [logging.NullHandler()]


@contextmanager
def quiet_libraries() -> Iterator[None]:
    silence_logs()
    with warnings.catch_warnings(action="ignore"):
        yield
