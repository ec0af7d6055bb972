"""A short, readable id for each document."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

from rnsr_query.format.names import slug, unique_names

LONGEST_ID = 40


def plain_id(path: str) -> str:
    return slug(PurePosixPath(path).stem, LONGEST_ID) or "doc"


def doc_ids(paths: list[str], published: Mapping[str, str]) -> list[str]:
    """The id that a path was `published` under, or else its file's name.

    A new file that has a namesake also gets a hash of its path, so no id depends on their order.
    """
    present = set(paths)
    owners = {doc_id: path for path, doc_id in published.items() if path in present}
    ids = {path: doc_id for doc_id, path in owners.items()}
    names = {path: plain_id(path) for path in paths}
    counts = Counter(names.values())
    fresh = {
        path: name if counts[name] == 1 and name not in owners else f"{name}_{_tag(path)}"
        for path, name in names.items()
        if path not in ids
    }
    ids |= zip(fresh, unique_names([*owners, *fresh.values()])[len(owners) :], strict=True)
    return [ids[path] for path in paths]


def _tag(path: str) -> str:
    return hashlib.sha256(path.encode()).hexdigest()[:6]
