"""Run a per-file step through the store."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from rnsr_pipeline.engine.code_version import code_version
from rnsr_pipeline.engine.store import Store, key_of
from rnsr_pipeline.engine.watchdog import WATCHDOG
from rnsr_pipeline.model.files import SourceFile
from rnsr_query.models.budget import SharedBudget
from rnsr_query.models.gateway import Gateway
from rnsr_query.models.limits import Learned
from rnsr_query.settings import Settings

T = TypeVar("T")


_STEPS: dict[str, "Step[Any]"] = {}


@dataclass(frozen=True)
class Step(Generic[T]):
    name: str
    result: type[T]
    compute: Callable[["Job"], T]
    needs: tuple["Step[Any]", ...] = ()
    reads: Callable[["Job"], Any] = lambda job: None  # the settings that shape its result
    # A provisional result can be published, but is computed again by the next run.
    is_provisional: Callable[[T], bool] = lambda result: False
    # It is what a model or OCR gave, untouched, so it stays good when our code changes.
    is_raw: bool = False
    # Told the settings, how many parts are about to be computed, and on how many workers.
    announce: Callable[[Settings, int, int], None] = lambda settings, parts, workers: None

    def __post_init__(self) -> None:
        _STEPS[self.name] = self

    @property
    def version(self) -> str:
        return "raw" if self.is_raw else code_version(self.compute.__module__)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent only its name, and uses its own copy."""
        return _step_named, (self.compute.__module__, self.name)


def _step_named(module: str, name: str) -> Step[Any]:
    import_module(module)
    return _STEPS[name]


@lru_cache(maxsize=1)
def _learned_in(run: Path) -> dict[str, Learned]:
    """A worker finds a model's limits once in a run, and not for every page."""
    return {}


class PartsPending(Exception):
    """A step wants parts of its file done first, so that they can be spread over the cores."""

    def __init__(self, step: Step[Any], parts: list[int]) -> None:
        super().__init__(step, parts)
        self.step, self.parts = step, parts


class Job:
    """One file's way through the steps. The steps to `renew` ignore provisional results."""

    def __init__(
        self,
        file: SourceFile,
        settings: Settings,
        store: Store,
        renew: Collection[str] = (),
        run_id: str = "",
        is_alone: bool = False,
        parts_tried: Collection[str] = (),
    ) -> None:
        self.file, self.settings, self.store = file, settings, store
        self.renew, self.run_id, self.is_alone = renew, run_id, is_alone
        self.parts_tried = parts_tried
        self.results = store.of_file(file.sha256 or "")
        self._keys: dict[str, str] = {}
        self._computed: dict[str, Any] = {}
        self._provisional: set[str] = set()

    def key(self, step: Step[Any]) -> str:
        if step.name not in self._keys:
            upstream = [self.key(need) for need in step.needs]
            identity = self.file.sha256, self.file.reader, self.file.part, step.version
            self._keys[step.name] = f"{step.name}-{key_of(identity, step.reads(self), upstream)}"
        return self._keys[step.name]

    def is_done(self, step: Step[Any]) -> bool:
        return self.results.has(self.key(step))

    def is_stored(self, step: Step[Any]) -> bool:
        return self.is_done(step) or self.results.has(f"{self.key(step)}-provisional")

    @contextmanager
    def gateway(self) -> Iterator[Gateway]:
        """All the calls of one run, in whichever process, draw on one budget.

        The time spent with a model does not count against the file's.
        """
        caps = {"dollars": self.settings.ingest_dollars, "tokens": self.settings.ingest_tokens}
        books = self.store.root / "spending" / (self.run_id or time.strftime("%Y-%m-%d"))
        budget, learned = SharedBudget(caps, "ingest", books), _learned_in(books)
        with WATCHDOG.paused(), closing(Gateway(self.settings, budget, learned=learned)) as gateway:
            yield gateway

    def run(self, step: Step[T]) -> T:
        if step.name not in self._computed:
            self._computed[step.name] = self._load_or_compute(step)
        found: T = self._computed[step.name]
        return found

    def take(self, step: Step[T]) -> T:
        """A result that the caller may use up. Whoever asks next gets it from the store."""
        result = self.run(step)
        del self._computed[step.name]
        return result

    def view(self, step: Step[Any], kind: type[T]) -> T:
        """Only those fields of a result that `kind` has, which is faster than all of it."""
        found = self.results.get(self.key(step), kind)
        return self.run(step) if found is None else found

    def _load_or_compute(self, step: Step[T]) -> T:
        key = self.key(step)
        if (result := self.results.get(key, step.result)) is not None:
            return result
        for_now = f"{key}-provisional"
        result = None if step.name in self.renew else self.results.get(for_now, step.result)
        if result is None:
            result = step.compute(self)
            inherits = any(need.name in self._provisional for need in step.needs)
            if not (inherits or step.is_provisional(result)):
                (self.results.put_cheap if self.file.part is None else self.results.put)(
                    key, result
                )
                return result
            self.results.put(for_now, result)
        self._provisional.add(step.name)
        return result

    def run_parts(self, step: Step[T], parts: list[int]) -> list[T]:
        files = (replace(self.file, part=part) for part in parts)
        jobs = [Job(file, self.settings, self.store, run_id=self.run_id) for file in files]
        missing = [part for part, job in zip(parts, jobs, strict=True) if not job.is_done(step)]
        if missing and self.renew and step.name not in self.parts_tried:
            raise PartsPending(step, missing)
        return [job.run(step) for job in jobs]
