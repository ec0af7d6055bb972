"""Transcribe a page that is a picture: by the vision model if one is set, else by local OCR."""

import logging
import re
from dataclasses import replace
from typing import Any, cast

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.document import Page
from rnsr_pipeline.readers.scans.transcripts import Blank, ModelReply, Transcript
from rnsr_query.errors import ModelError, UnusableReply
from rnsr_query.models.messages import picture_message
from rnsr_query.models.thinking import without_thinking
from rnsr_query.settings import Settings

OCR_SECONDS = 1.5  # a page, on one core
# Only a key to stored transcripts, however they were made: another has every scan read again.
OCR_METHOD = "rapidocr, straightened, at 150 dpi"
OCR_DPI, MODEL_DPI = 200, 150  # a model charges for pixels; OCR's cost hardly grows with them
PROMPT = (
    "Transcribe this page as Markdown, with tables as pipe tables. Copy every word and figure"
    " exactly, and add nothing of your own."
)
SET_ASIDE = "the vision model's transcription was set aside"  # begins the gap of such a page
LONGEST_REFUSAL = 600  # characters; a page that only opens with an apology goes on for longer
# Most models refuse in their reply's text, and nothing else marks it.
_REFUSAL = re.compile(
    r"(?i)\W*(?:(?:I(?:['’]m| am) (?:\w+ )?(?:sorry|afraid)|sorry|I apologi[sz]e|unfortunately"
    r"|as an AI[^,]*)\W+(?:but )?)?"
    r"I(?:['’]m| am)? (?:can['’]?t|cannot|won['’]t|will not|unable to|not able to|do(?:n['’]| no)t)"
    r"(?: \w+){0,4}? (?:assist|help|transcri|comply|fulfil|process|provide|read|see|view|extract)"
)


def _transcribe(job: Job) -> Transcript:
    return _read_page(job, job.settings)


def _recognise(job: Job) -> Transcript:
    return _read_page(job, replace(job.settings, vision_model=""))


def _read_page(job: Job, settings: Settings) -> Transcript:
    from rnsr_pipeline.readers.scans.render import is_blank, render

    file = job.file
    assert file.part and file.reader
    dpi = MODEL_DPI if settings.vision_model else OCR_DPI
    picture, scale = render(file.read_bytes(), file.reader, file.part, settings.passwords, dpi)
    if is_blank(picture):
        return Blank()
    if not settings.vision_model:
        from rnsr_pipeline.readers.scans.ocr import recognise

        return recognise(picture, scale)
    messages = [picture_message(PROMPT, picture)]
    try:
        with job.gateway() as gateway:
            text, cut_off = gateway.chat(settings.vision_model, messages)
    except UnusableReply as error:
        return ModelReply("", f"{SET_ASIDE}: {error}")
    except ModelError as error:
        return ModelReply("", str(error))
    return ModelReply(text, f"{SET_ASIDE}: it was cut off") if cut_off else vetted(ModelReply(text))


def vetted(transcript: Transcript) -> Transcript:
    """A model's reply without its reasoning, and with a gap if it is not the page.

    Stored replies pass through this too, since an earlier release kept them unchecked.
    """
    if not isinstance(transcript, ModelReply) or transcript.gap:
        return transcript
    text = without_thinking(transcript.text)
    if not any(map(str.isalnum, text)):
        return ModelReply(text, f"{SET_ASIDE}: it was empty")
    if len(text) <= LONGEST_REFUSAL and _REFUSAL.match(text):
        return ModelReply(text, f"{SET_ASIDE}: it was a refusal")
    return ModelReply(text)


def awaits_model(page: Page) -> bool:
    return page.gap is not None and (page.extractor == "vision" or page.gap.startswith(SET_ASIDE))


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
# Local OCR of a page whose transcription was set aside.
RECOGNISED = Step(
    "recognised_pages",
    cast(type[Transcript], Transcript),
    _recognise,
    reads=lambda job: OCR_METHOD,
    is_raw=True,
    announce=lambda settings, *size: _announce(replace(settings, vision_model=""), *size),
)
