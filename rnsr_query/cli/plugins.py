"""What the pipeline offers the command line, found without importing it."""

from typing import Any


def plugins(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points  # slow, and most commands need none

    return {entry.name: entry for entry in entry_points(group=group)}


def hook(name: str) -> Any:
    return plugins("rnsr.hooks")[name].load()
