"""The vision model's reading of a table's picture. What was paid for is kept in the store."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pydantic import BaseModel

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.steps.second_chances.extractors import Rows
from rnsr_query.models.messages import encoded, picture_message

LONGEST_SIDE = 2000  # pixels
PROMPT = (
    "Transcribe the table in this picture, row by row, with its header rows first. Give every row"
    " the same number of cells, and an empty string for an empty cell. Join a cell's wrapped lines."
    " Copy each figure exactly as printed, even if the table does not add up."
)


class Transcription(BaseModel):
    rows: list[list[str]]


def by_vision(page_pdf: bytes, job: Job, afresh: bool = False) -> Iterator[Rows]:
    with closing(pdfium.PdfDocument(page_pdf)) as pdf:
        picture = pdf[0].render(scale=min(3, LONGEST_SIDE / max(pdf[0].get_size()))).to_pil()
    model = job.settings.vision_model
    key = f"vision-{key_of(encoded(picture, 'PNG'), model, PROMPT)}"
    rows = None if afresh else job.results.get(key, Rows)
    if rows is None:
        with job.gateway() as gateway:
            messages = [picture_message(PROMPT, picture)]
            rows = gateway.typed(model, messages, Transcription).rows
        job.results.put(key, rows)
    yield rows
