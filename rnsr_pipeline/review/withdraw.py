"""Take a review back, from every file that it has followed or from just one."""

from msgspec.structs import replace

from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.publish.edited_lines import path_of
from rnsr_pipeline.steps.reviews import Review, change_reviews
from rnsr_query.settings import Settings


def withdraw(review: Review, settings: Settings) -> None:
    """For good, and from every version of its file."""
    _put_in_place_of(review, [], settings)


def withdraw_from(lapsed: Review, file: SourceFile, settings: Settings) -> None:
    """It is gone for good, unless a copy of the file, which it may still fit, is elsewhere."""
    if any(held != file.sha256 and _is_there(place) for place, held in lapsed.places.items()):
        part_from(lapsed, file, settings)
    else:
        withdraw(lapsed, settings)


def part_from(lapsed: Review, file: SourceFile, settings: Settings) -> None:
    """It stops following this file, and stays with the content that it was made on."""
    parted = replace(
        lapsed,
        later_contents=[held for held in lapsed.later_contents if held != file.sha256],
        seen_at={place: held for place, held in lapsed.places.items() if held != file.sha256},
    )
    _put_in_place_of(lapsed, [parted] * (lapsed.sha256 != file.sha256), settings)


def _put_in_place_of(review: Review, others: list[Review], settings: Settings) -> None:
    def change(stored: list[Review]) -> list[Review]:
        index = next((n for n, found in enumerate(stored) if found.is_same(review)), None)
        return stored if index is None else [*stored[:index], *others, *stored[index + 1 :]]

    change_reviews(review.sha256, change, settings)


def _is_there(place: str) -> bool:
    """The place of an archive's member is below that of the archive."""
    path = path_of(place)
    return any(holder.is_file() for holder in (path, *path.parents))
