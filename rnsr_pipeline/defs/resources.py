"""The corpora that Dagster builds."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

import dagster as dg

from rnsr_pipeline.target import Target, configured
from rnsr_pipeline.workshop import locked
from rnsr_query.settings import load_settings

PARTITION_TAG = "dagster/partition"


class Corpora(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The corpora of rnsr.toml. A run holds its corpus's lock, which the command line heeds too."""

    force: bool = False
    """Publish even if the gate fails or a folder is empty."""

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
            yield self
