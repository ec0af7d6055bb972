"""Local OCR. Its word boxes go through the same layout and table finding as a PDF's."""

import logging
from functools import cache
from itertools import pairwise
from math import dist
from statistics import mean, median
from typing import Any

from PIL import Image, ImageOps

from rnsr_pipeline.document import Document, Page
from rnsr_pipeline.layout.geometry import Drawing, Rulings, Word
from rnsr_pipeline.layout.page import PageWriter

EXTRACTOR = "rapidocr"
CONFIDENT = 0.9  # below this mean score, the page may be lying another way up
# Of the height of a recognised line's box, which has a margin.
TYPE_SIZE, BELOW_CENTRE = 0.78, 0.22


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1}
    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, **threads})
    logging.getLogger("RapidOCR").setLevel(logging.ERROR)
    return engine


def recognise(picture: Image.Image, number: int, scale: float) -> Document:
    """`scale` is the picture's pixels to a point."""
    readings = []
    for turn in (0, 90, 270, 180):
        result = _engine()(_straightened(picture.rotate(turn, expand=True)))
        if not getattr(result, "txts", None):
            continue
        wide = mean(dist(box[0], box[1]) > 0.7 * dist(box[0], box[3]) for box in result.boxes)
        readings.append((mean(result.scores) * min(1, wide + 0.2), result))
        if readings[-1][0] > CONFIDENT:
            break
    if not readings:
        return Document([Page(number, "", EXTRACTOR, "a picture in which OCR found no text")])
    writer = PageWriter(number, EXTRACTOR)
    confidence, result = max(readings, key=lambda reading: reading[0])
    writer.write(
        _words(result, scale), lambda: Drawing(Rulings(), Rulings(), Rulings(), []), lambda box: box
    )
    gap = "OCR could read it only poorly" if confidence < 0.75 else None
    return Document(
        [Page(number, writer.text, EXTRACTOR, gap, body_size=writer.body_size)],
        writer.grids,
        writer.headings,
    )


def _straightened(picture: Image.Image) -> Image.Image:
    """Turned by the small angle at which its rows of ink are sharpest."""
    ink = ImageOps.invert(ImageOps.autocontrast(ImageOps.contain(picture, (900, 900)).convert("L")))

    def sharpness(angle: float) -> int:
        rows = (
            ink.rotate(angle, Image.Resampling.BILINEAR)
            .resize((1, ink.height), Image.Resampling.BOX)
            .tobytes()
        )
        return sum((a - b) ** 2 for a, b in pairwise(rows))

    rough = max((n / 2 for n in range(-10, 11)), key=sharpness)
    angle = max((rough + n / 10 for n in range(-4, 5)), key=sharpness)
    return (
        picture.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")
        if abs(angle) > 0.15
        else picture
    )


def _words(result: Any, scale: float) -> list[Word]:
    boxes = result.boxes.tolist()
    usual = median(dist(box[0], box[3]) for box in boxes)
    words = []
    for box, text in zip(boxes, result.txts, strict=True):
        xs, ys = zip(*((x / scale, y / scale) for x, y in box), strict=True)
        height = dist(box[0], box[3])
        # Boxes vary with the letters in them, so only a much taller one is larger type.
        size = TYPE_SIZE * (height if height > 1.4 * usual else usual) / scale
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
