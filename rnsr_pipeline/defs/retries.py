"""Ask the vision model again, about one document or about all whose calls failed."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

import dagster as dg

from rnsr_pipeline.defs import trust
from rnsr_pipeline.defs.resources import Corpora
from rnsr_pipeline.publish.build_state import last_plan, locked
from rnsr_pipeline.publish.run import republish
from rnsr_pipeline.publish.target import Target
from rnsr_pipeline.review.retry import retry
from rnsr_query.format.connect import connect


class Retry(dg.Config):
    model: str = ""
    """Another vision model to ask."""


@dg.asset(
    name=trust.ATTENTION_ASSET,
    partitions_def=trust.ATTENTION,
    deps=[dg.AssetDep("manifest", partition_mapping=dg.AllPartitionMapping())],
    group_name="attention",
    code_version="1",
)
def documents_needing_attention(
    context: dg.AssetExecutionContext, config: Retry, corpora: Corpora
) -> Iterator[Any]:
    """Documents with an untrusted table, a doubtful invoice or an unread page, by the file's hash.

    Materializing one sends only those tables and pages to the vision model, and publishes again.
    """
    sha256, metadata = context.partition_key, {}
    with ExitStack() as stack:
        holding = [t for t in corpora.targets() if sha256 in trust.flagged(t)]
        for target in holding:
            stack.enter_context(locked(target))
            said = yield from _retry(context, target, [sha256], config.model)
            metadata = {"retried": dg.MetadataValue.text(said)}
            with closing(connect(target.output)) as db:
                for (doc_id,) in db.execute(
                    "SELECT doc_id FROM documents WHERE sha256 = ? AND duplicate_of IS NULL",
                    (sha256,),
                ):
                    metadata |= trust.attention_of(db, doc_id)
        yield dg.MaterializeResult(metadata=metadata)
        for target in holding:  # only now, since it may take this very partition away
            yield from trust.flag_documents(context.instance, target, target.output, corpora)


def build_retry_job(partitions: dg.StaticPartitionsDefinition) -> dg.JobDefinition:
    @dg.op(out={})
    def retry_failed_calls(
        context: dg.OpExecutionContext, config: Retry, corpora: Corpora
    ) -> Iterator[Any]:
        target = corpora.target(context.partition_key)
        yield from _retry(context, target, [], config.model)
        yield from trust.flag_documents(context.instance, target, target.output, corpora)

    @dg.job(partitions_def=partitions, executor_def=dg.in_process_executor)
    def retry_failed() -> None:
        """Ask again about every page and table of a corpus whose vision call failed."""
        retry_failed_calls()

    return retry_failed


def _retry(context: Any, target: Target, files: list[str], model: str) -> Any:
    with locked(target):
        plan = last_plan(target.output, target.settings)
        plan.store.runs.put(context.run.run_id, [file.sha256 for file in plan.drive.files])
        results = retry(plan, files, model)
        manifest = republish(plan).manifest
    yield dg.AssetMaterialization(
        "corpus_db",
        partition=target.name,
        metadata=trust.counts(manifest) | {"digest": manifest["digest"]},
    )
    if failed := [f"{result.path}: {line}" for result in results for line in result.failed]:
        raise dg.Failure(
            "A call failed again.", {"causes": dg.MetadataValue.text("; ".join(failed))}
        )
    said = "; ".join(line for result in results for line in (*result.mended, *result.unchanged))
    context.log.info(said or "There is nothing to retry.")
    return said
