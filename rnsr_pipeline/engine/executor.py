"""Run steps over a drive's files on all cores. A crash or a hang costs only its own file."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Self

from rnsr_pipeline.engine.job import Job, PartsPending, Step
from rnsr_pipeline.engine.pools import DaskPool, LocalPool
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.engine.worker import Outcome, Work, process_files
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_query.settings import Settings

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""
Identity = tuple[str | None, str | None]  # a file's hash and reader

SMALL_FILE, FILES_A_TASK = 100_000, 16  # bytes, and files


@dataclass
class StepsRun:
    drive: Drive  # with the files that failed marked so
    computed: int
    reused: int
    put_off: list[SourceFile]  # parts that files still wait for


class Workers:
    """They start when there is first work for them."""

    def __init__(
        self, settings: Settings, progress: Progress | None = None, run_id: str = ""
    ) -> None:
        self.settings = replace(
            settings, cache_dir=str(settings.cache), data_dir=str(settings.data)
        )
        self.store, self.run_id = Store(settings.cache), run_id or uuid.uuid4().hex
        self.progress = progress or (lambda activity, done, total: None)
        self._pool: LocalPool | DaskPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None

    @property
    def count(self) -> int:
        return self._started().size

    def run(
        self,
        steps: Sequence[Step[Any]],
        drive: Drive,
        ask_again: bool = True,
        put_off: Step[Any] | None = None,
    ) -> StepsRun:
        """Without `ask_again`, a call to a model that failed last time is left so.

        Files that need parts of the step `put_off` are left unfinished, for `run_parts`.
        """
        distinct = {(f.sha256, f.reader): f for f in reversed(drive.files) if f.status == "ok"}
        jobs = (Job(file, self.settings, self.store) for file in distinct.values())
        todo = [
            j.file for j in jobs if not all(map(j.is_done if ask_again else j.is_stored, steps))
        ]
        todo.sort(key=lambda file: -(file.size or 0))  # so that no large file is left to run alone
        errors: dict[Identity, str] = {}
        is_alone = bool(todo) and len(todo) < self.count
        work = Work(steps, ask_again, self.run_id, is_alone)
        parts = self._in_rounds(work, todo, errors, put_off)
        return StepsRun(_with_failures(drive, errors), len(todo), len(distinct) - len(todo), parts)

    def run_parts(self, step: Step[Any], parts: list[SourceFile], drive: Drive) -> Drive:
        """Returns the drive with the files that failed marked so."""
        errors: dict[Identity, str] = {}
        self._round(_activity(step), Work([step], True, self.run_id), parts, errors)
        return _with_failures(drive, errors)

    def _in_rounds(
        self,
        work: Work,
        files: list[SourceFile],
        errors: dict[Identity, str],
        put_off: Step[Any] | None,
    ) -> list[SourceFile]:
        """Whole files first; then the parts that some of them wait for; then those files again.

        Returns the parts that were put off.
        """
        waiting, left = self._round("Reading", work, files, errors), []
        for step in {wanted.step.name: wanted.step for _, wanted in waiting}.values():
            due = [(file, wanted) for file, wanted in waiting if wanted.step is step]
            parts = [replace(file, part=part) for file, wanted in due for part in wanted.parts]
            if step is put_off:
                left += parts
                continue
            step.announce(self.settings, len(parts), self.count)
            self._round(_activity(step), Work([step], True, self.run_id), parts, errors)
            sound = [file for file, _ in due if (file.sha256, file.reader) not in errors]
            tried = (*work.parts_tried, step.name)
            left += self._in_rounds(work._replace(parts_tried=tried), sound, errors, put_off)
        return left

    def _round(
        self, activity: str, work: Work, files: list[SourceFile], errors: dict[Identity, str]
    ) -> list[tuple[SourceFile, PartsPending]]:
        weights = {id(file): 1 if file.part else file.size or 1 for file in files}
        waiting, done, total = [], 0, sum(weights.values())
        if files:
            self.progress(activity, 0, total)
        for file, outcome in self._outcomes(work, files):
            if isinstance(outcome, PartsPending):
                waiting.append((file, outcome))
            elif outcome:
                errors[file.sha256, file.reader] = outcome
            done += weights[id(file)]
            self.progress(activity, done, total)
        return waiting

    def _started(self) -> LocalPool | DaskPool:
        if self._pool is None:
            from loky import cpu_count

            if self.settings.dask_scheduler:
                self._pool = DaskPool(self.settings, self.store.root)
            else:
                self._pool = LocalPool(self.settings.workers or cpu_count())
        return self._pool

    def _outcomes(
        self, work: Work, files: list[SourceFile]
    ) -> Iterator[tuple[SourceFile, Outcome]]:
        queue = deque(files)
        while queue:
            suspects: list[SourceFile] = []
            yield from self._until_broken(work, queue, suspects)
            for suspect in suspects:  # alone, to see which of them it was
                guilty: list[SourceFile] = []
                yield from self._until_broken(work, deque([suspect]), guilty)
                if guilty:
                    limit = f"{self.settings.file_seconds:g} s"
                    yield (
                        suspect,
                        f"the parser crashed, ran out of memory or took more than {limit}",
                    )

    def _until_broken(
        self, work: Work, queue: deque[SourceFile], suspects: list[SourceFile]
    ) -> Iterator[tuple[SourceFile, Outcome]]:
        running: dict[Future[list[Outcome]], list[SourceFile]] = {}
        pool = self._started()
        try:
            while running or queue:
                while queue and len(running) < 2 * pool.size:
                    # The largest files come first; small ones go several at a time.
                    is_small = queue[0].part is None and (queue[0].size or 0) < SMALL_FILE
                    count = 1 + is_small * min(FILES_A_TASK - 1, len(queue) // (8 * pool.size))
                    batch = list(islice(queue, count))
                    running[pool.submit(process_files, work, batch, self.settings)] = batch
                    for _ in batch:
                        queue.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    outcomes = future.result()
                    yield from zip(running.pop(future), outcomes, strict=True)
        except pool.broken:
            suspects += chain.from_iterable(running.values())
            self.close()


def _activity(step: Step[Any]) -> str:
    return step.name.replace("_", " ").capitalize()


def _with_failures(drive: Drive, errors: dict[Identity, str]) -> Drive:
    files = [
        replace(file, status="failed", error=error)
        if (error := errors.get((file.sha256, file.reader)))
        else file
        for file in drive.files
    ]
    return Drive(drive.folders, files)
