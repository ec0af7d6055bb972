"""How large a file may be, and how much one file of a drive may hold, however deep."""

from rnsr_pipeline.model.document import Unreadable

LARGEST_FILE, TOO_LARGE = 1 << 30, "larger than the limit of 1 GiB"
MOST_MEMBERS, TOO_MANY = 200_000, "holds more than 200,000 files"
MOST_BYTES = 8 << 30


def require_few_members(count: int) -> None:
    if count > MOST_MEMBERS:
        raise Unreadable(TOO_MANY)


def require_few_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable("it expands to more than the limit of 8 GiB")
