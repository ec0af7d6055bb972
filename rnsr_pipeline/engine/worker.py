"""What a worker process does with one file."""

import errno
import gc
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rnsr_pipeline.engine.job import Job, PartsPending, Step
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.engine.watchdog import WATCHDOG
from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.model.files import SourceFile
from rnsr_query.settings import Settings

Outcome = str | PartsPending | None  # why a file could not be read, or what it waits for
MOST_MEMORY = 8 << 30
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EFBIG)
_ONE_AT_A_TIME = threading.Lock()  # pdfium is not thread-safe, and a Dask worker may have threads


class Work(NamedTuple):
    steps: Sequence[Step[Any]]
    ask_again: bool
    run_id: str
    is_alone: bool = False  # there are fewer files than cores
    parts_tried: tuple[str, ...] = ()  # the steps whose parts have had their round


def spare_the_collector() -> None:
    """Documents are many small objects with no cycles, which frequent collections only rescan."""
    gc.set_threshold(1_000_000, 50, 100)


def process_files(work: Work, files: list[SourceFile], settings: Settings) -> list[Outcome]:
    spare_the_collector()
    if sys.platform == "linux" and settings.parser != "docling" and not settings.dask_scheduler:
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    store, renew = Store(settings.cache), [step.name for step in work.steps if work.ask_again]
    return [
        _process(
            work, Job(file, settings, store, renew, work.run_id, work.is_alone, work.parts_tried)
        )
        for file in files
    ]


def _process(work: Work, job: Job) -> Outcome:
    with _ONE_AT_A_TIME, WATCHDOG.watching(job.settings.file_seconds):
        try:
            for step in work.steps:
                if not job.is_done(step):
                    job.run(step)
            job.results.save()
        except PartsPending as pending:
            return PartsPending(pending.step, pending.parts)
        except MemoryError:
            return f"reading it took more than {MOST_MEMORY >> 30} GiB of memory"
        except Unreadable as error:
            return str(error)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
                raise  # the store's disk, not the file, is at fault
            return f"reading it failed with {type(error).__name__}: {error}"[:300]
    return None
