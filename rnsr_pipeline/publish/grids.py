"""Keep a corpus's grids fresh. The query package fills them, through its entry point."""

from importlib.metadata import entry_points
from typing import Any

from rnsr_pipeline.publish.target import Target
from rnsr_query.errors import RnsrError


def refresh_grids(target: Target) -> list[Any]:
    """A report for each grid of rnsr.toml. One that fails does not hold back the others."""
    reports, failures = [], []
    for name, spec in target.spec.grids.items() if target.spec else ():
        fill = entry_points(group="rnsr.hooks")["fill_grid"].load()
        try:
            reports.append(fill(target.output, name, spec, target.settings))
        except (RnsrError, OSError) as error:
            failures.append(f"its grid {name} was not filled: {error}")
    if failures:
        raise RnsrError(f"{target.name} is published, but {'; '.join(failures)}")
    return reports
