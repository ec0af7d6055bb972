"""A short, readable id for each document."""

import hashlib
from collections import Counter
from pathlib import PurePosixPath

from rnsr_query.corpus.names import slug, unique_names

LONGEST_ID = 40


def doc_ids(paths: list[str]) -> list[str]:
    """The file's name. Namesakes get a hash of their path, so that no id depends on their order."""
    names = [slug(PurePosixPath(path).stem, LONGEST_ID) or "doc" for path in paths]
    counts = Counter(names)
    return unique_names(
        name if counts[name] == 1 else f"{name}_{hashlib.sha256(path.encode()).hexdigest()[:6]}"
        for name, path in zip(names, paths, strict=True)
    )
