"""Let a first ingest publish its text at once, and its scans as OCR reads them."""

from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import replace

from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.publish.target import Target
from rnsr_pipeline.readers.scans.causes import PENDING
from rnsr_pipeline.steps import scans
from rnsr_query.errors import CorpusError
from rnsr_query.format.connect import connect
from rnsr_query.format.lookups import read_manifest

LONGEST_WAIT = 60  # seconds of OCR, for which the text is held back
LONGEST_BATCH = 900  # seconds of OCR between two publishes, each of which writes the whole corpus


def batches_of(pages: list[SourceFile], target: Target, workers: int) -> list[list[SourceFile]]:
    """The corpus is to be published before each. There are none if it is to wait for them all."""
    seconds_a_page = scans.OCR_SECONDS / workers
    if len(pages) * seconds_a_page <= LONGEST_WAIT or not _loses_nothing(pages, target):
        return []
    pages = sorted(pages, key=lambda page: (page.path, page.part))
    batches, start, seconds = [], 0, LONGEST_WAIT
    while start < len(pages):
        end = start + max(1, round(seconds / seconds_a_page))
        batches.append(pages[start:end])
        start, seconds = end, min(2 * seconds, LONGEST_BATCH)
    return batches


def _loses_nothing(pages: list[SourceFile], target: Target) -> bool:
    """Whether there is no corpus yet, or an unfinished one that has read none of these pages."""
    if not target.output.exists():
        return True
    with suppress(CorpusError), closing(connect(target.output)) as db:
        if not read_manifest(db).get("pending_pages"):
            return False
        query = (
            "SELECT path, sha256, page FROM pages JOIN documents USING (doc_id) WHERE gap IS NOT ?"
        )
        read = {(name, page) for *names, page in db.execute(query, (PENDING,)) for name in names}
        return not any((name, p.part) in read for p in pages for name in (p.path, p.sha256))
    return False


def with_pending(drive: Drive, pages: list[SourceFile]) -> Drive:
    numbers = defaultdict(list)
    for page in pages:
        numbers[page.sha256, page.reader].append(page.part or 0)
    files = [replace(f, pending=numbers.get((f.sha256, f.reader), [])) for f in drive.files]
    return Drive(drive.folders, files)
