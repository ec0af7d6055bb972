"""Each file's routing line, and the index by which a question finds its files."""

from pathlib import PurePosixPath

from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.records.profile import Profile
from rnsr_pipeline.steps.text import SUMMARY
from rnsr_pipeline.text.terms import distinctive
from rnsr_query.format.routing_words import name_words, without_denials
from rnsr_query.values.periods import periods_in

TERMS_A_LINE = 10


def write_routes(writer: Writer, plan: Plan, profiles: dict[str, Profile]) -> None:
    terms = distinctive([profile.terms for profile in profiles.values()], TERMS_A_LINE)
    paths: dict[str, list[str]] = {doc_id: [] for doc_id in profiles}
    for entry in plan.entries:
        paths.get(entry.duplicate_of or entry.doc_id, []).append(entry.file.path)
    routes, indexed = [], []
    for number, ((doc_id, job), words) in enumerate(zip(plan.jobs(), terms, strict=True), 1):
        profile, path = profiles[doc_id], PurePosixPath(job.file.path)
        about = [path.stem.replace("_", " "), profile.title[:100], profile.date, ", ".join(words)]
        written = job.run(SUMMARY).line if plan.settings.summary_model else ""
        edited = plan.edited_lines.get(job.file.path)
        line = edited or written or "; ".join(dict.fromkeys(filter(None, about)))
        author = "edited" if edited else "model" if written else "built"
        copies = list(map(PurePosixPath, paths[doc_id][:20]))
        named = {
            p for copy in copies for p in periods_in(copy.stem) or periods_in(str(copy.parent))
        }
        stated = periods_in(f"{profile.title} {edited or ''}") or set(profile.periods)
        routes.append(
            (
                number,
                doc_id,
                line,
                author,
                " ".join(sorted(named)),
                " ".join(sorted(stated)),
                profile.characters,
            )
        )
        names = " ".join(name_words(f"{copy.parent}/{copy.stem}") for copy in copies)
        said = f"{profile.title} {without_denials(edited or written)}"
        indexed.append((number, names, said, f"{profile.opening} {' '.join(words)}"))
    writer.insert("routes", routes)
    writer.db.executemany(
        "INSERT INTO routes_fts (rowid, name, line, opening) VALUES (?, ?, ?, ?)", indexed
    )
