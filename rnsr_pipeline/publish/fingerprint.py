"""Notice that a drive has changed, without opening any file."""

import os
from contextlib import suppress

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.publish.target import Target
from rnsr_pipeline.sources.patterns import wanted_in
from rnsr_pipeline.sources.walk import entries
from rnsr_query.errors import RnsrError


def fingerprint(target: Target) -> str:
    """Of each file's name, size and time."""
    settings, own = target.settings, {str(path.resolve()) for path in target.own_files}
    states = []
    for root in (path.resolve() for path in target.paths):
        is_wanted = wanted_in(root, settings.include, settings.exclude)
        with suppress(RnsrError):  # a drive that cannot be opened has changed, and its run says why
            for location, _ in entries(root, own):
                name = location[len(str(root)) + 1 :].replace(os.sep, "/") or root.name
                with suppress(OSError):
                    if is_wanted(name):
                        found = os.stat(location)  # noqa: PTH116 (a Path for each file is slow)
                        states.append(
                            os.fsencode(f"{location} {found.st_size} {found.st_mtime_ns}")
                        )
    return key_of(sorted(states))
