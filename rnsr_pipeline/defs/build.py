"""The code location."""

import dagster as dg

from rnsr_pipeline.defs.assets import build_assets
from rnsr_pipeline.defs.resources import configured_corpora


def build_definitions() -> dg.Definitions:
    corpora = configured_corpora()
    return dg.Definitions(
        assets=build_assets(list(corpora.sources)),
        jobs=[dg.define_asset_job("ingest", description="Read a corpus's folders and publish it.")],
        resources={"corpora": corpora},
        # Each step spreads its files over the cores itself; a process for each step costs 3 s.
        executor=dg.in_process_executor,
    )
