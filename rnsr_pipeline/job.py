"""Run a per-file step through the store."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from rnsr_pipeline.sources.walk import SourceFile
from rnsr_pipeline.store import Store, key_of
from rnsr_query.settings import Settings

T = TypeVar("T")
PROVISIONAL = "provisional"


@dataclass(frozen=True)
class Step(Generic[T]):
    name: str
    version: int
    result: type[T]
    compute: Callable[["Job"], T]
    needs: tuple["Step[Any]", ...] = ()
    reads: Callable[["Job"], Any] = lambda job: None  # the settings that shape its result
    # A provisional result can be published, but is computed again by the next run.
    is_provisional: Callable[[T], bool] = lambda result: False


class PartsPending(Exception):
    """A step wants parts of its file done first, so that they can be spread over the cores."""

    def __init__(self, step: str, parts: list[int]) -> None:
        super().__init__(step, parts)
        self.step, self.parts = step, parts


class Job:
    """One file's way through the steps. The steps to `renew` ignore provisional results."""

    def __init__(
        self, file: SourceFile, settings: Settings, store: Store, renew: Collection[str] = ()
    ) -> None:
        self.file, self.settings, self.store, self.renew = file, settings, store, renew
        self._keys: dict[str, str] = {}
        self._results: dict[str, Any] = {}
        self._provisional: set[str] = set()

    def key(self, step: Step[Any]) -> str:
        if step.name not in self._keys:
            file, upstream = self.file, [self.key(need) for need in step.needs]
            identity = file.sha256, file.reader, file.part, step.name, step.version
            self._keys[step.name] = key_of(identity, step.reads(self), upstream)
        return self._keys[step.name]

    def is_done(self, step: Step[Any]) -> bool:
        return self.store.has(step.name, self.key(step))

    def run(self, step: Step[T]) -> T:
        if step.name not in self._results:
            self._results[step.name] = self._load_or_compute(step)
        found: T = self._results[step.name]
        return found

    def _load_or_compute(self, step: Step[T]) -> T:
        key = self.key(step)
        if (result := self.store.get(step.name, key, step.result)) is not None:
            return result
        result = None if step.name in self.renew else self.store.get(PROVISIONAL, key, step.result)
        if result is None:
            result = step.compute(self)
            inherits = any(need.name in self._provisional for need in step.needs)
            if not (inherits or step.is_provisional(result)):
                self.store.put(step.name, key, result)
                return result
            self.store.put(PROVISIONAL, key, result)
        self._provisional.add(step.name)
        return result

    def run_parts(self, step: Step[T], parts: list[int]) -> list[T]:
        jobs = [Job(replace(self.file, part=part), self.settings, self.store) for part in parts]
        missing = [part for part, job in zip(parts, jobs, strict=True) if not job.is_done(step)]
        if missing and step.name in self.renew:
            raise PartsPending(step.name, missing)
        return [job.run(step) for job in jobs]
