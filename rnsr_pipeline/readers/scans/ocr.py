"""Local OCR."""

import logging
from functools import cache
from itertools import pairwise
from math import dist
from statistics import mean
from typing import Any

from PIL import Image, ImageOps

from rnsr_pipeline.readers.scans.transcripts import OcrLines

CONFIDENT = 0.9  # below this mean score, the page may be lying another way up


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1}
    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, **threads})
    logging.getLogger("RapidOCR").setLevel(logging.ERROR)
    return engine


def recognise(picture: Image.Image, scale: float) -> OcrLines:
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
        return OcrLines([], [], 0, scale)
    confidence, result = max(readings, key=lambda reading: reading[0])
    return OcrLines(list(result.txts), result.boxes.tolist(), float(confidence), scale)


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
