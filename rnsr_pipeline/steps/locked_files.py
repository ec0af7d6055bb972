"""Keep a locked PDF's stored text from a command that does not have its password."""

from dataclasses import replace

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.model.files import Drive
from rnsr_pipeline.steps.reading import LOCKED
from rnsr_query.settings import Settings


def locked_out(drive: Drive, settings: Settings) -> dict[str, str]:
    """The files that an ingest opened with a password and that do not open now, with the cause."""
    store, causes = Store(settings.cache), {}
    for file in drive.files:
        job = Job(file, settings, store)
        is_read = file.reader == "pdf" and file.status == "ok"
        if is_read and not job.is_done(LOCKED) and job.is_stored(LOCKED):
            try:
                LOCKED.compute(job)
            except Unreadable as error:
                causes[file.path] = str(error)
    return causes


def without_locked(drive: Drive, causes: dict[str, str]) -> Drive:
    """As an ingest would see it: those files have failed, and their attachments are not known."""
    inside = tuple(f"{path}/" for path in causes)
    files = [
        replace(file, status="failed", error=causes[file.path]) if file.path in causes else file
        for file in drive.files
        if not file.path.startswith(inside)
    ]
    return Drive(drive.folders, files)
