"""The corpora that Dagster builds."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

import dagster as dg
from pydantic import PrivateAttr

from rnsr_pipeline.engine.executor import Workers
from rnsr_pipeline.publish.build_state import locked
from rnsr_pipeline.publish.target import Target, configured
from rnsr_query.settings import load_settings

PARTITION_TAG = "dagster/partition"


class Corpora(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The corpora of rnsr.toml. A run holds its corpus's lock, which the command line heeds too."""

    force: bool = False
    """Publish even if the gate fails or a folder is empty."""

    _workers: dict[str, Workers] = PrivateAttr(default_factory=dict)

    def workers(self, name: str, run_id: str) -> Workers:
        """One run's steps share them, since starting them costs more than a small step."""
        if name not in self._workers:
            self._workers[name] = Workers(self.target(name).settings, run_id=run_id)
        return self._workers[name]

    def stop_workers(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def target(self, name: str) -> Target:
        return configured(name, load_settings())

    def targets(self) -> list[Target]:
        return list(map(self.target, load_settings().corpora))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        name = context.run.tags.get(PARTITION_TAG) if context.run else None
        with ExitStack() as stack:
            if name and name in load_settings().corpora:
                stack.enter_context(locked(self.target(name)))
            stack.callback(self.stop_workers)
            yield self
