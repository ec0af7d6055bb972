"""The asset graph, partitioned by corpus.

What passes between assets is the list of files. Their results stay in the store.
"""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from rnsr_pipeline.defs import trust
from rnsr_pipeline.defs.resources import Corpora
from rnsr_pipeline.engine.job import Step
from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.files import Drive, merge_failures
from rnsr_pipeline.publish.build_state import remember
from rnsr_pipeline.publish.grids import refresh_grids
from rnsr_pipeline.publish.plan import Plan, publish_version
from rnsr_pipeline.publish.run import list_sources
from rnsr_pipeline.publish.stages import (
    build_index,
    build_manifest,
    index_path,
    is_published,
    manifest_of,
)
from rnsr_pipeline.publish.swap import publish
from rnsr_pipeline.steps import pages, reading, tables, text
from rnsr_pipeline.steps.table_rows import TABLE_ROWS
from rnsr_pipeline.steps.trade import TRADE

_PER_FILE: list[tuple[Step[Any], str]] = [
    (reading.CONTENT, "What each file holds: words with their boxes and styles, rulings, cells."),
    (pages.PARSED, "Each page's whole text, with the grids and headings found on it."),
    (tables.TYPED, "Tables joined across pages, with a type and a unit for each column."),
    (tables.CHECKED, "Each table's arithmetic checks, and the trust that follows."),
    (tables.REEXTRACTED, "Other extractors' attempts at the tables that failed a check."),
    (text.FIELDS, "Labelled values outside tables."),
    (text.PROFILE, "Each document's date and words, and a sketch that links its versions."),
    (text.SUMMARY, "Each file's routing line, if a summary model is set."),
    (text.OUTLINE, "Each document's nested sections."),
    (text.CHUNKS, "Ranges of page text, cut at headings."),
    (TRADE, "Each file's invoices, receipts, orders and the like, with their lines."),
    (TABLE_ROWS, "Each table as the corpus holds it, with any review applied."),
]
Context = dg.AssetExecutionContext


def build_assets(partitions: dg.StaticPartitionsDefinition) -> list[dg.AssetsDefinition]:
    def asset(version: str, **options: Any) -> Any:
        return dg.asset(
            partitions_def=partitions, group_name="corpus", code_version=version, **options
        )

    @asset(reading.UNPACKED.version)  # type: ignore[untyped-decorator]
    def source_files(context: Context, corpora: Corpora) -> dg.Output[Drive]:
        """Every file of the corpus's folders, and every file within those, with its hash."""
        target = corpora.target(context.partition_key)
        workers = corpora.workers(target.name, context.run.run_id)
        drive = list_sources(target, workers, corpora.force)
        workers.store.runs.put(context.run.run_id, [file.sha256 for file in drive.files])
        version = key_of([(file.path, file.sha256) for file in drive.files])
        return _output(drive, version, files=len(drive.files))

    def per_file(step: Step[Any], about: str) -> Any:
        needs = [need.name for need in step.needs] or ["source_files"]

        def compute(context: Context, corpora: Corpora, **inputs: Drive) -> dg.Output[Drive]:
            target = corpora.target(context.partition_key)
            workers = corpora.workers(target.name, context.run.run_id)
            run = workers.run([step], merge_failures(inputs.values()))
            version = Plan(run.drive, target).key(step)
            return _output(run.drive, version, computed=run.computed, reused=run.reused)

        ins = {need: dg.AssetIn() for need in needs}
        return asset(step.version, name=step.name, ins=ins, description=about)(compute)

    @asset(publish_version())  # type: ignore[untyped-decorator]
    def fts_index(
        context: Context, corpora: Corpora, chunks: Drive, profiles: Drive, summaries: Drive
    ) -> dg.Output[Drive]:
        """The text and its full-text index."""
        plan = Plan(
            merge_failures([chunks, profiles, summaries]), corpora.target(context.partition_key)
        )
        reused = index_path(plan).exists()
        size = build_index(plan).stat().st_size
        return _output(
            plan.drive, plan.index_key, computed=+(not reused), reused=+reused, bytes=size
        )

    @asset(publish_version(), check_specs=trust.check_specs(partitions))  # type: ignore[untyped-decorator]
    def manifest(
        context: Context,
        corpora: Corpora,
        fts_index: Drive,
        table_rows: Drive,
        trade_documents: Drive,
    ) -> Iterator[Any]:
        """Tables with their trust, families and the inventory. The gate is its checks."""
        plan = Plan(
            merge_failures([fts_index, table_rows, trade_documents]),
            corpora.target(context.partition_key),
        )
        corpora.stop_workers()
        remember(plan)
        reused = is_published(plan)
        staged = plan.target.output if reused else build_manifest(plan)
        counts = trust.counts(manifest_of(staged, plan))
        yield _output(plan.drive, plan.build_key, computed=+(not reused), reused=+reused, **counts)
        yield from trust.flag_documents(context.instance, plan.target, staged, corpora)
        yield from trust.check_results(plan, staged, corpora.force)

    @asset(publish_version())  # type: ignore[untyped-decorator]
    def corpus_db(context: Context, corpora: Corpora, manifest: Drive) -> dg.Output[None]:
        """The frozen file, published under the corpus's name."""
        plan = Plan(manifest, corpora.target(context.partition_key))
        rewritten = publish(plan, corpora.force)
        found = manifest_of(plan.target.output, plan)
        about = {"path": dg.MetadataValue.path(plan.target.output), "digest": found["digest"]}
        return _output(
            None,
            found["digest"],
            computed=+rewritten,
            reused=+(not rewritten),
            **about,
            **trust.counts(found),
        )

    @asset(publish_version(), deps=[corpus_db])  # type: ignore[untyped-decorator]
    def grids(context: Context, corpora: Corpora) -> dg.MaterializeResult[None]:
        """The grids that rnsr.toml names, filled for new and changed files."""
        reports = refresh_grids(corpora.target(context.partition_key))
        texts = {r.table: "\n".join([*r.lines(), *r.notes]) for r in reports}
        if unfinished := [texts[report.table] for report in reports if not report.is_finished]:
            raise dg.Failure("\n".join(unfinished))
        return dg.MaterializeResult(metadata=texts)

    steps = [per_file(*pair) for pair in _PER_FILE]
    return [source_files, *steps, fts_index, manifest, corpus_db, grids]


def _output(value: Any, version: str, **metadata: Any) -> dg.Output[Any]:
    return dg.Output(value, metadata=metadata, data_version=dg.DataVersion(version))
