"""Dagster's entry point: `dagster dev -m rnsr_pipeline.definitions`."""

from rnsr_pipeline.defs.build import build_definitions

defs = build_definitions()
