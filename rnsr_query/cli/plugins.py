"""What the pipeline offers the command line, found without importing it."""

from typing import Any

from rnsr_query.errors import RnsrError

PIPELINE_COMMANDS = ("gc", "ingest", "report", "retry", "review", "ui")
NEEDS_PIPELINE = (
    "that needs the whole product, and only rnsr-query is installed;"
    " uninstall it, then run pip install . in a checkout"
)


def plugins(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points  # slow, and most commands need none

    return {entry.name: entry for entry in entry_points(group=group)}


def hook(name: str) -> Any:
    if name not in (hooks := plugins("rnsr.hooks")):
        raise RnsrError(NEEDS_PIPELINE)
    return hooks[name].load()
