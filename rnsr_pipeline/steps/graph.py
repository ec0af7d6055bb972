"""Every per-file step, in an order in which they can run."""

from typing import Any

from rnsr_pipeline.engine.job import Step
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.reading import CONTENT, UNPACKED
from rnsr_pipeline.steps.table_rows import TABLE_ROWS
from rnsr_pipeline.steps.tables import CHECKED, REEXTRACTED, TYPED
from rnsr_pipeline.steps.text import CHUNKS, FIELDS, OUTLINE, PROFILE, SUMMARY
from rnsr_pipeline.steps.trade import TRADE

READING: list[Step[Any]] = [
    PARSED, TYPED, CHECKED, REEXTRACTED, FIELDS, OUTLINE, PROFILE, SUMMARY, CHUNKS, TABLE_ROWS,
    TRADE,
]  # fmt: skip
STEPS: list[Step[Any]] = [UNPACKED, CONTENT, *READING]
