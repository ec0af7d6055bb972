"""The text of a corpus: documents, pages, sections, chunks and their full-text index."""

from pathlib import PurePosixPath
from typing import Any

from rnsr_pipeline.model.document import Page, Pages
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.routing import write_routes
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.records.versions import link_versions
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.text import CHUNKS, OUTLINE, PROFILE
from rnsr_query.format.digest import relation_digests
from rnsr_query.format.lookups import PageCache
from rnsr_query.format.schema import FULL_TEXT_INDEXES, TEXT_TABLES, TEXT_VIEWS

PAGES_NAMED = 8


def create_text(writer: Writer) -> None:
    writer.create(TEXT_TABLES, TEXT_VIEWS)
    writer.db.executescript(FULL_TEXT_INDEXES)


def write_text(writer: Writer, plan: Plan) -> None:
    read: dict[str, tuple[Any, ...]] = {}
    profiles = {doc_id: job.run(PROFILE) for doc_id, job in plan.jobs()}
    versions = link_versions(profiles)
    second_readings = {"taken": 0, "declined": 0}
    for doc_id, job in plan.jobs():
        pages = job.view(PARSED, Pages).pages
        for page in pages:
            if page.second_reading:
                second_readings[page.second_reading] += 1
        sections = job.run(OUTLINE)
        first_section = plan.first_ids[doc_id]
        title = sections[0].title or PurePosixPath(job.file.path).stem
        read[doc_id] = (
            *_status(pages),
            title,
            len(pages),
            profiles[doc_id].date,
            versions.get(doc_id),
        )
        writer.insert(
            "pages",
            [
                (
                    doc_id,
                    p.number,
                    p.text,
                    p.extractor,
                    p.gap,
                    p.is_scan and (not p.gap or (p.extractor == "rapidocr" and bool(p.text))),
                    p.deleted_from,
                )
                for p in pages
            ],
        )
        writer.insert(
            "sections",
            [
                (
                    section_id,
                    doc_id,
                    None if s.parent is None else first_section + s.parent,
                    *(s.level, s.title or title, s.page_start, s.page_end, s.char_start),
                )
                for section_id, s in enumerate(sections, first_section)
            ],
        )
    _write_chunks(writer, plan)
    writer.db.execute("INSERT INTO page_labels_fts (page_labels_fts) VALUES ('rebuild')")
    write_routes(writer, plan, profiles)
    documents = []
    ids = {entry.file.path: entry.doc_id for entry in plan.entries}
    for entry in plan.entries:
        file = entry.file
        outcome = read.get(
            entry.duplicate_of or entry.doc_id, (file.status, file.error, None, 0, None, None)
        )
        identity = entry.doc_id, file.path, file.source, file.sha256, file.size
        documents.append((*identity, ids.get(file.parent or ""), entry.duplicate_of, *outcome))
    writer.insert("documents", documents)
    writer.note(digests=relation_digests(writer.db, TEXT_TABLES), second_readings=second_readings)


def _write_chunks(writer: Writer, plan: Plan) -> None:
    """In the order of their ids, since FTS5 writes its index out whenever an id goes down."""
    pages = PageCache(writer.db)
    for doc_id, job in plan.jobs(by_id=True):
        first, chunks = plan.first_ids[doc_id], job.run(CHUNKS)
        numbered = list(enumerate(chunks.ranges, first))
        writer.insert(
            "chunk_ranges",
            [(n, doc_id, c.page, c.char_start, c.char_end, first + c.section) for n, c in numbered],
        )
        writer.db.executemany(
            "INSERT INTO chunks_fts (rowid, text) VALUES (?, ?)",
            [(n, pages.text(doc_id, c.page)[c.char_start : c.char_end]) for n, c in numbered],
        )
        firsts = {chunk.page: n for n, chunk in reversed(numbered)}
        labelled = [labels for labels in chunks.page_labels if labels.page in firsts]
        writer.insert(
            "page_labels", [(firsts[p.page], doc_id, p.page, p.titles, p.labels) for p in labelled]
        )


def _status(pages: list[Page]) -> tuple[str, str | None]:
    unread = [page for page in pages if page.gap]
    if not unread:
        return "ok", None
    numbers = ", ".join(str(page.number) for page in unread[:PAGES_NAMED])
    numbers += f" and {len(unread) - PAGES_NAMED} more" if unread[PAGES_NAMED:] else ""
    causes = "; ".join(dict.fromkeys(page.gap or "" for page in unread))
    return "partial", f"page{'s' * (len(unread) > 1)} {numbers} not read: {causes}"
