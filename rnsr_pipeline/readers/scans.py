"""Transcribe a page that is a picture: by the vision model if one is set, else by local OCR."""

import io
import re
from contextlib import closing

from PIL import Image

from rnsr_pipeline.document import Document, Page
from rnsr_pipeline.readers.markdown import markdown_page
from rnsr_pipeline.readers.pdf import open_pdf
from rnsr_pipeline.readers.picture import frame
from rnsr_query.errors import ModelError
from rnsr_query.models.gateway import Gateway, picture_message

DOTS_AN_INCH = 150
LONGEST_SIDE = 2400  # pixels
INK_CONTRAST, LEAST_INK = 60, 60  # grey levels from the paper, and pixels
PROMPT = (
    "Transcribe this page as Markdown, with tables as pipe tables. Copy every word and figure"
    " exactly, and add nothing of your own."
)


def transcribe(data: bytes, reader: str, number: int, gateway: Gateway) -> Document:
    settings = gateway.settings
    if reader == "pdf":
        with closing(open_pdf(data, settings.passwords)) as pdf:
            page = pdf[number - 1]
            scale = min(DOTS_AN_INCH / 72, LONGEST_SIDE / max(page.get_size()))
            picture = page.render(scale=scale).to_pil().convert("RGB")
    else:
        picture, scale = frame(data, number), DOTS_AN_INCH / 72
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if _is_blank(picture):
        return Document([Page(number, "", "blank")])
    if settings.vision_model:
        document = _by_model(picture, number, gateway)
    else:
        from rnsr_pipeline.readers.ocr import recognise

        document = recognise(picture, number, scale)
    document.pages[0].is_scan = True
    return document


def _is_blank(picture: Image.Image) -> bool:
    counts = picture.convert("L").histogram()
    paper = counts.index(max(counts))
    return sum(n for grey, n in enumerate(counts) if abs(grey - paper) > INK_CONTRAST) < LEAST_INK


def _by_model(picture: Image.Image, number: int, gateway: Gateway) -> Document:
    png = io.BytesIO()
    picture.save(png, "PNG")
    try:
        messages = [picture_message(PROMPT, png.getvalue())]
        text, cut_off = gateway.chat(gateway.settings.vision_model, messages)
    except ModelError as error:
        return Document([Page(number, "", "vision", str(error))])
    text = re.sub(r"\A```\w*\n|\n```\Z", "", text.strip()).replace("\0", "")
    document = markdown_page(text, number, "vision")
    if cut_off or not text:
        document.pages[0].gap = "the vision model's transcription was empty or cut off"
    return document
