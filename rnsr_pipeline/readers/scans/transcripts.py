"""What OCR or a model made of a picture, exactly as it came, and the content that this gives.

These cost time or money, so they are stored for good. A new field needs a default.
"""

import re
from math import dist
from statistics import mean, median

from msgspec import Struct

from rnsr_pipeline.model.content import PageContent, PlacedWords
from rnsr_pipeline.model.geometry import Strokes, Word

POOR_CONFIDENCE = 0.75
# Of the height of a recognised line's box, which has a margin.
TYPE_SIZE, BELOW_CENTRE = 0.78, 0.22


class Blank(Struct, tag=True):
    pass


class OcrLines(Struct, tag=True):
    texts: list[str]
    boxes: list[list[list[float]]]  # the four corners of each, in pixels
    confidence: float
    scale: float  # pixels to a point


class ModelReply(Struct, tag=True):
    text: str
    gap: str | None = None  # why it is not the whole page, so that the model is asked again


Transcript = Blank | OcrLines | ModelReply


def content_of(transcript: Transcript, number: int) -> PageContent:
    if isinstance(transcript, Blank):
        return PageContent(number, "blank", [])
    if isinstance(transcript, ModelReply):
        from rnsr_pipeline.readers.text.markdown import markdown_page

        text = re.sub(r"\A```\w*\n|\n```\Z", "", transcript.text.strip()).replace("\0", "")
        page = markdown_page(text, number, "vision")
        page.gap = transcript.gap
    elif words := _words(transcript):
        page = PageContent(number, "rapidocr", [PlacedWords(words, Strokes())])
        if transcript.confidence < POOR_CONFIDENCE:
            page.gap = "OCR could read it only poorly"
    else:
        page = PageContent(number, "rapidocr", [], "a picture in which OCR found no text")
    page.is_scan = True
    return page


def _words(lines: OcrLines) -> list[Word]:
    usual = median([dist(box[0], box[3]) for box in lines.boxes] or [0])
    words = []
    for box, text in zip(lines.boxes, lines.texts, strict=True):
        xs, ys = zip(*((x / lines.scale, y / lines.scale) for x, y in box), strict=True)
        height = dist(box[0], box[3])
        # Boxes vary with the letters in them, so only a much taller one is larger type.
        size = TYPE_SIZE * (height if height > 1.4 * usual else usual) / lines.scale
        left, right = min(xs) + 0.15 * size, max(xs) - 0.15 * size
        step, start = max(right - left, 1) / max(len(text), 1), 0
        for part in text.split(" "):
            if part:
                x0, x1 = left + step * start, left + step * (start + len(part) + 0.5)
                words.append(
                    Word(part, x0, min(x1, max(right, x0)), mean(ys) + BELOW_CENTRE * size, size)
                )
            start += len(part) + 1
    return words
