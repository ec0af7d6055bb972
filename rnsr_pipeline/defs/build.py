"""The code location."""

import warnings

import dagster as dg

from rnsr_pipeline.defs.assets import build_assets
from rnsr_pipeline.defs.automation import build_schedule, build_sensor
from rnsr_pipeline.defs.resources import Corpora
from rnsr_pipeline.defs.retries import build_retry_job, documents_needing_attention


def build_definitions() -> dg.Definitions:
    warnings.filterwarnings("ignore", category=dg.PreviewWarning)  # checks with partitions
    warnings.filterwarnings("ignore", category=dg.BetaWarning)  # data versions
    corpora = Corpora()
    targets = corpora.targets()
    partitions = dg.StaticPartitionsDefinition([target.name for target in targets])
    ingest = dg.define_asset_job(
        "ingest",
        dg.AssetSelection.groups("corpus"),
        description="Read a corpus's folders and publish it.",
    )
    return dg.Definitions(
        assets=[*build_assets(partitions), documents_needing_attention],
        jobs=[ingest, build_retry_job(partitions)],
        schedules=[build_schedule(t, ingest) for t in targets if t.spec and t.spec.schedule],
        sensors=[build_sensor(t, ingest) for t in targets if t.spec and t.spec.watch],
        resources={"corpora": corpora},
        # Each step spreads its files over the cores itself; a process for each step costs 3 s.
        executor=dg.in_process_executor,
    )
