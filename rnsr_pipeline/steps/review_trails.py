"""Let each review follow its file from one ingest to the next, through edits and renames."""

from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from rnsr_pipeline.model.files import Drive
from rnsr_pipeline.steps.reviews import Review, change_reviews, reviewed_contents
from rnsr_query.settings import Settings


def follow_files(drive: Drive, settings: Settings) -> None:
    """Record where each reviewed file is now and what it holds. The drive must be freshly seen."""
    if reviewed := reviewed_contents(settings):
        present = _Present(drive)
        for sha256 in reviewed:
            change_reviews(sha256, lambda reviews: list(map(present.follow, reviews)), settings)


class _Present:
    def __init__(self, drive: Drive) -> None:
        self._folders = tuple(f"{Path(folder).as_uri().rstrip('/')}/" for folder in drive.folders)
        self._content_at: dict[str, str] = {}
        self._places_of: dict[str, set[str]] = defaultdict(set)
        for file in drive.files:
            if file.status == "ok" and file.sha256:
                self._content_at[place := drive.uri_of(file)] = file.sha256
                self._places_of[file.sha256].add(place)

    def follow(self, review: Review) -> Review:
        """A file whose content turns up at a new place was moved, whatever is at the old one."""
        seen_at, later = dict(review.places), list(review.later_contents)
        for place, held in review.places.items():
            holders, now = self._places_of[held], self._content_at.get(place)
            if now and holders <= review.places.keys():
                later += [now] * (now not in (review.sha256, *later))
            elif holders and place.startswith(self._folders):
                del seen_at[place]
        for sha256 in (review.sha256, *later):
            seen_at |= dict.fromkeys(sorted(self._places_of[sha256]), sha256)
        if seen_at == review.places:
            return review
        return replace(review, seen_at=seen_at, later_contents=later)
