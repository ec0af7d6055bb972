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
UNREAD = "\ufffd"  # stands for writing that gave no character
MOST_UNREAD = 0.15  # of a page's writing; logos, signatures and bar codes come to less
FEWEST_CHARACTERS = 0.7  # in a length of line equal to its height; even Chinese has more
MOST_GREEK = 0.3  # of a page's letters. The reader has Greek for formulas, without its accents
# Of the height of a recognised line's box, which has a margin.
TYPE_SIZE, BELOW_CENTRE = 0.78, 0.22
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff]")
# The reader knows Chinese, and may give its wide signs for those of a line that has none.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


class Blank(Struct, tag=True):
    pass


class OcrLines(Struct, tag=True):
    texts: list[str]
    boxes: list[list[list[float]]]  # the four corners of each, in pixels
    confidence: float
    scale: float  # pixels to a point
    unread: float | None = None  # the share of the page's writing that could not be read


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
        elif _has_unread_writing(transcript):
            page.gap = "OCR could not read some of it, which may be in a script that it lacks"
    else:
        page = PageContent(number, "rapidocr", [], "a picture in which OCR found no text")
    page.is_scan = True
    return page


def _has_unread_writing(lines: OcrLines) -> bool:
    if any(UNREAD in text and any(map(str.isdigit, text)) for text in lines.texts):
        return True  # a figure may have lost some of its digits
    letters = [c for text in lines.texts for c in text if c.isalpha()]
    if sum("\u0370" <= c <= "\u03ff" for c in letters) > MOST_GREEK * len(letters):
        return True
    return (_sparse_share(lines) if lines.unread is None else lines.unread) > MOST_UNREAD


def _sparse_share(lines: OcrLines) -> float:
    """For a transcript that did not measure its ink: lines with too little text to fill them."""
    lengths = [dist(box[0], box[1]) / max(dist(box[0], box[3]), 1) for box in lines.boxes]
    sparse = (
        length
        for length, text in zip(lengths, lines.texts, strict=True)
        if len(text.replace(" ", "")) < FEWEST_CHARACTERS * length
    )
    return sum(sparse) / max(sum(lengths), 1)


def _words(lines: OcrLines) -> list[Word]:
    usual = median([dist(box[0], box[3]) for box in lines.boxes] or [0])
    words = []
    for box, text in zip(lines.boxes, lines.texts, strict=True):
        if not _IDEOGRAPH.search(text):
            text = text.translate(_NARROW)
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
