"""How large a sheet may be."""

from rnsr_pipeline.model.document import Unreadable

MOST_CELLS = 10_000_000


def require_within_limit(cells: int) -> None:
    if cells > MOST_CELLS:
        raise Unreadable(f"more than the limit of {MOST_CELLS:,} cells")
