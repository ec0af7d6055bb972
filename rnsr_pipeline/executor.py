"""Run steps over a drive's files on all cores. A crash or a hang costs only its own file."""

import faulthandler
import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor, cpu_count

from rnsr_pipeline.document import Unreadable
from rnsr_pipeline.sources.walk import Drive, SourceFile
from rnsr_pipeline.steps import STEPS, Job, Step
from rnsr_pipeline.store import Store
from rnsr_query.settings import Settings

Progress = Callable[[int, int], None]
"""Called with the bytes done so far and the bytes to do."""

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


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
    total, done = sum(file.size or 0 for file in todo), 0
    errors = {}
    if progress and todo:
        progress(0, total)
    for file, error in _outcomes([step.name for step in steps], todo, settings):
        errors[file.sha256, file.reader] = error
        done += file.size or 0
        if progress:
            progress(done, total)
    files = [
        replace(file, status="failed", error=error)
        if (error := errors.get((file.sha256, file.reader)))
        else file
        for file in drive.files
    ]
    return StepsRun(Drive(drive.folders, files), len(todo), len(distinct) - len(todo))


def _outcomes(
    names: list[str], files: list[SourceFile], settings: Settings
) -> Iterator[tuple[SourceFile, str | None]]:
    """Each file with its error, if it had one."""
    queue = deque(files)
    while queue:
        suspects: list[SourceFile] = []
        workers = min(settings.workers or cpu_count(), len(queue))
        yield from _until_broken(names, queue, settings, workers, suspects)
        for suspect in suspects:  # alone, to see which of them it was
            guilty: list[SourceFile] = []
            yield from _until_broken(names, deque([suspect]), settings, 1, guilty)
            if guilty:
                limit = f"{settings.file_seconds:g} s"
                yield suspect, f"the parser crashed, ran out of memory or took more than {limit}"


def _until_broken(
    names: list[str],
    queue: deque[SourceFile],
    settings: Settings,
    workers: int,
    suspects: list[SourceFile],
) -> Iterator[tuple[SourceFile, str | None]]:
    running: dict[Future[str | None], SourceFile] = {}
    pool = ProcessPoolExecutor(workers, env=_ONE_THREAD)
    try:
        while running or queue:
            while queue and len(running) < 2 * workers:
                future = pool.submit(process_file, names, queue[0], settings)
                running[future] = queue.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                error = future.result()
                yield running.pop(future), error
    except BrokenExecutor:
        suspects += running.values()
    finally:
        pool.shutdown(kill_workers=bool(running))


def process_file(names: list[str], file: SourceFile, settings: Settings) -> str | None:
    """In a worker: run the steps for one file. Returns why it could not be read, if so."""
    # Pages make many small objects and no cycles; collecting after so few would waste a tenth.
    gc.set_threshold(100_000)
    job = Job(file, settings, Store(settings.cache))
    with Path(os.devnull).open("w") as nowhere:
        # This watchdog runs without the GIL, so it also ends a parser that hangs in C.
        faulthandler.dump_traceback_later(settings.file_seconds, file=nowhere, exit=True)
        try:
            for name in names:
                job.run(STEPS[name])
        except Unreadable as error:
            return str(error)
        except OSError:
            raise  # the store's disk, not the file, is at fault
        except Exception as error:
            return f"reading it failed with {type(error).__name__}: {error}"[:300]
        finally:
            faulthandler.cancel_dump_traceback_later()
    return None
