"""Run steps over a drive's files on all cores. A crash or a hang costs only its own file."""

import errno
import faulthandler
import gc
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from loky import ProcessPoolExecutor, cpu_count

from rnsr_pipeline.document import Unreadable
from rnsr_pipeline.job import Job, PartsPending, Step
from rnsr_pipeline.sources.walk import Drive, SourceFile
from rnsr_pipeline.steps import PARTS, STEPS, TRANSCRIBED
from rnsr_pipeline.store import Store
from rnsr_query.settings import Settings

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""

Outcome = str | PartsPending | None  # why a file could not be read, or what it waits for
MOST_MEMORY = 8 << 30
OCR_SECONDS = 8  # a page, on one core
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}


class Work(NamedTuple):
    steps: list[str]
    renew: list[str]


@dataclass
class StepsRun:
    drive: Drive  # with the files that failed marked so
    computed: int
    reused: int


def run_steps(
    steps: Sequence[Step[Any]], drive: Drive, settings: Settings, progress: Progress | None = None
) -> StepsRun:
    store = Store(settings.cache)
    distinct = {(f.sha256, f.reader): f for f in reversed(drive.files) if f.status == "ok"}
    jobs = (Job(file, settings, store) for file in distinct.values())
    todo = [job.file for job in jobs if not all(map(job.is_done, steps))]
    todo.sort(key=lambda file: -(file.size or 0))  # so that no large file is left to run alone
    errors = _run_in_rounds([step.name for step in steps], todo, settings, progress)
    files = [
        replace(file, status="failed", error=error)
        if (error := errors.get((file.sha256, file.reader)))
        else file
        for file in drive.files
    ]
    return StepsRun(Drive(drive.folders, files), len(todo), len(distinct) - len(todo))


def _run_in_rounds(
    names: list[str], files: list[SourceFile], settings: Settings, progress: Progress | None
) -> dict[tuple[str | None, str | None], str]:
    """Whole files first; then the parts that some of them wait for; then those files again."""
    errors = {}

    def run(
        activity: str, work: Work, batch: list[SourceFile]
    ) -> list[tuple[SourceFile, PartsPending]]:
        weights = {id(file): 1 if file.part else file.size or 1 for file in batch}
        waiting, done, total = [], 0, sum(weights.values())
        if progress and batch:
            progress(activity, 0, total)
        for file, outcome in _outcomes(work, batch, settings):
            if isinstance(outcome, PartsPending):
                waiting.append((file, outcome))
            elif outcome:
                errors[file.sha256, file.reader] = outcome
            done += weights[id(file)]
            if progress:
                progress(activity, done, total)
        return waiting

    waiting = run("Reading", Work(names, [*names, *(step.name for step in PARTS)]), files)
    for index, step in enumerate(PARTS):
        due = [(file, wanted) for file, wanted in waiting if wanted.step == step.name]
        waiting = [(file, wanted) for file, wanted in waiting if wanted.step != step.name]
        parts = [replace(file, part=part) for file, wanted in due for part in wanted.parts]
        if step is TRANSCRIBED and not settings.vision_model:
            _announce_ocr(len(parts), settings)
        run(step.name.replace("_", " ").capitalize(), Work([step.name], [step.name]), parts)
        sound = [file for file, _ in due if (file.sha256, file.reader) not in errors]
        waiting += run(
            "Reading", Work(names, [*names, *(s.name for s in PARTS[index + 1 :])]), sound
        )
    return errors


def _announce_ocr(pages: int, settings: Settings) -> None:
    minutes = pages * OCR_SECONDS / (settings.workers or cpu_count()) / 60
    if minutes >= 1:
        message = "OCR of %d pages will take about %.0f min; --no-ocr lists them as unread instead."
        logging.getLogger(__name__).warning(message, pages, minutes)


def _outcomes(
    work: Work, files: list[SourceFile], settings: Settings
) -> Iterator[tuple[SourceFile, Outcome]]:
    queue = deque(files)
    while queue:
        suspects: list[SourceFile] = []
        workers = min(settings.workers or cpu_count(), len(queue))
        yield from _until_broken(work, queue, settings, workers, suspects)
        for suspect in suspects:  # alone, to see which of them it was
            guilty: list[SourceFile] = []
            yield from _until_broken(work, deque([suspect]), settings, 1, guilty)
            if guilty:
                limit = f"{settings.file_seconds:g} s"
                yield suspect, f"the parser crashed, ran out of memory or took more than {limit}"


def _until_broken(
    work: Work,
    queue: deque[SourceFile],
    settings: Settings,
    workers: int,
    suspects: list[SourceFile],
) -> Iterator[tuple[SourceFile, Outcome]]:
    running: dict[Future[Outcome], SourceFile] = {}
    pool = ProcessPoolExecutor(workers, env=_ONE_THREAD)
    try:
        while running or queue:
            while queue and len(running) < 2 * workers:
                future = pool.submit(process_file, work, queue[0], settings)
                running[future] = queue.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                error = future.result()
                yield running.pop(future), error
    except BrokenExecutor:
        suspects += running.values()
    finally:
        pool.shutdown(kill_workers=bool(running))


def spare_the_collector() -> None:
    """Documents are many small objects with no cycles, which frequent collections only rescan."""
    gc.set_threshold(200_000, 50, 100)


def process_file(work: Work, file: SourceFile, settings: Settings) -> Outcome:
    """In a worker: run the steps for one file."""
    spare_the_collector()
    if sys.platform == "linux" and settings.parser != "docling":
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    job = Job(file, settings, Store(settings.cache), work.renew)
    with Path(os.devnull).open("w") as nowhere:
        # This watchdog runs without the GIL, so it also ends a parser that hangs in C.
        faulthandler.dump_traceback_later(settings.file_seconds, file=nowhere, exit=True)
        try:
            for name in work.steps:
                job.run(STEPS[name])
        except PartsPending as pending:
            return PartsPending(pending.step, pending.parts)
        except MemoryError:
            return f"reading it took more than {MOST_MEMORY >> 30} GiB of memory"
        except Unreadable as error:
            return str(error)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (
                errno.ENOSPC,
                errno.EDQUOT,
                errno.EROFS,
                errno.EACCES,
            ):
                raise  # the store's disk, not the file, is at fault
            return f"reading it failed with {type(error).__name__}: {error}"[:300]
        finally:
            faulthandler.cancel_dump_traceback_later()
    return None
