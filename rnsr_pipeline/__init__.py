"""Files to corpus.db."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rnsr_pipeline.publish.run import IngestResult, ingest, ingest_corpus

__all__ = ["IngestResult", "ingest", "ingest_corpus"]


def __getattr__(name: str) -> Any:
    # Loaded on use: `rnsr --help` imports this package for its commands.
    if name not in __all__:
        raise AttributeError(name)
    from rnsr_pipeline.publish import run

    return getattr(run, name)
