"""Transcribe a page that is a picture: by the vision model if one is set, else by local OCR."""

import io
import logging
from typing import Any, cast

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.readers.scans.transcripts import Blank, ModelReply, Transcript
from rnsr_query.errors import ModelError
from rnsr_query.models.gateway import picture_message
from rnsr_query.settings import Settings

OCR_SECONDS = 8  # a page, on one core
OCR_METHOD = "rapidocr, straightened, at 150 dpi"  # another name has every scan read again
PROMPT = (
    "Transcribe this page as Markdown, with tables as pipe tables. Copy every word and figure"
    " exactly, and add nothing of your own."
)


def _transcribe(job: Job) -> Transcript:
    from rnsr_pipeline.readers.scans.render import is_blank, render

    file, settings = job.file, job.settings
    assert file.part and file.reader
    picture, scale = render(file.read_bytes(), file.reader, file.part, settings.passwords)
    if is_blank(picture):
        return Blank()
    if not settings.vision_model:
        from rnsr_pipeline.readers.scans.ocr import recognise

        return recognise(picture, scale)
    png = io.BytesIO()
    picture.save(png, "PNG")
    try:
        with job.gateway() as gateway:
            messages = [picture_message(PROMPT, png.getvalue())]
            text, cut_off = gateway.chat(settings.vision_model, messages)
    except ModelError as error:
        return ModelReply("", str(error))
    if cut_off or not any(map(str.isalnum, text)):
        return ModelReply(text, "the vision model's transcription was empty or cut off")
    return ModelReply(text)


def transcriber(job: Job) -> Any:
    model = job.settings.vision_model
    return (model, PROMPT) if model else OCR_METHOD


def _announce(settings: Settings, pages: int, workers: int) -> None:
    minutes = pages * OCR_SECONDS / workers / 60
    if minutes >= 1 and not settings.vision_model:
        message = "OCR of %d pages will take about %.0f min; --no-ocr lists them as unread instead."
        logging.getLogger(__name__).warning(message, pages, minutes)


TRANSCRIBED = Step(
    "transcribed_pages",
    cast(type[Transcript], Transcript),
    _transcribe,
    reads=transcriber,
    is_provisional=lambda transcript: isinstance(transcript, ModelReply) and bool(transcript.gap),
    is_raw=True,
    announce=_announce,
)
