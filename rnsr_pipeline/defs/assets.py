"""The asset graph, partitioned by corpus.

What passes between assets is the list of files. Their results stay in the store.
"""

from collections.abc import Callable
from typing import Any

import dagster as dg

from rnsr_pipeline import steps
from rnsr_pipeline.defs.resources import Corpora
from rnsr_pipeline.executor import run_steps
from rnsr_pipeline.job import Step
from rnsr_pipeline.publish.plan import PUBLISH_VERSION, Plan
from rnsr_pipeline.publish.stages import build_index, build_manifest, manifest_of, publish
from rnsr_pipeline.run import list_sources
from rnsr_pipeline.sources.walk import Drive, merge_failures
from rnsr_query.settings import load_settings

Work = Callable[[Plan], tuple[Drive, dict[str, Any]]]

_PER_FILE: list[tuple[Step[Any], str]] = [
    (steps.PARSED, "Each page's whole text, with the grids and headings found on it."),
    (steps.TYPED, "Tables joined across pages, with a type and a unit for each column."),
    (steps.CHECKED, "Each table's arithmetic checks, and the trust that follows."),
    (steps.REEXTRACTED, "Other extractors' attempts at the tables that failed a check."),
    (steps.FIELDS, "Labelled values outside tables."),
    (steps.PROFILE, "Each document's date, and a sketch by which its versions are linked."),
    (steps.OUTLINE, "Each document's nested sections."),
    (steps.CHUNKS, "Ranges of page text, cut at headings."),
]


def build_assets(names: list[str]) -> list[dg.AssetsDefinition]:
    partitions = dg.StaticPartitionsDefinition(names)

    @dg.asset(partitions_def=partitions, group_name="rnsr")
    def source_files(context: dg.AssetExecutionContext, corpora: Corpora) -> Drive:
        """Every file of the corpus's folders, with its hash."""
        name = context.partition_key
        drive = list_sources(corpora.paths(name), corpora.output(name), load_settings())
        context.add_output_metadata({"files": len(drive.files)})
        return drive

    def asset(name: str, needs: list[str], version: int, about: str, work: Work) -> Any:
        @dg.asset(
            name=name,
            ins={need: dg.AssetIn() for need in needs},
            partitions_def=partitions,
            group_name="rnsr",
            code_version=str(version),
            description=about,
        )
        def wrapper(context: dg.AssetExecutionContext, corpora: Corpora, **inputs: Drive) -> Drive:
            output = corpora.output(context.partition_key)
            drive, metadata = work(Plan(merge_failures(inputs.values()), output, load_settings()))
            context.add_output_metadata(metadata)
            return drive

        return wrapper

    per_file = [
        asset(s.name, [n.name for n in s.needs] or ["source_files"], s.version, about, _step(s))
        for s, about in _PER_FILE
    ]
    data = ["fts_index", "reextracted_tables"]
    return [
        source_files,
        *per_file,
        asset(
            "fts_index",
            ["chunks", "profiles"],
            PUBLISH_VERSION,
            "The text and its FTS5 index.",
            _index,
        ),
        asset("manifest", data, PUBLISH_VERSION, "Tables, families and the inventory.", _manifest),
        asset("corpus_db", ["manifest"], PUBLISH_VERSION, "The frozen, published file.", _publish),
    ]


def _step(step: Step[Any]) -> Work:
    def work(plan: Plan) -> tuple[Drive, dict[str, Any]]:
        run = run_steps([step], plan.drive, plan.settings)
        return run.drive, {"computed": run.computed, "reused": run.reused}

    return work


def _index(plan: Plan) -> tuple[Drive, dict[str, Any]]:
    return plan.drive, {"bytes": build_index(plan).stat().st_size}


def _manifest(plan: Plan) -> tuple[Drive, dict[str, Any]]:
    found = manifest_of(build_manifest(plan))
    counts = {key: found[key] for key in ("documents", "pages", "tables", "digest")}
    return plan.drive, counts | found["tables_by_trust"] | {"unread": len(found["unread"])}


def _publish(plan: Plan) -> tuple[Drive, dict[str, Any]]:
    rewritten = publish(plan)
    digest = manifest_of(plan.output)["digest"]
    return plan.drive, {"path": str(plan.output), "rewritten": rewritten, "digest": digest}
