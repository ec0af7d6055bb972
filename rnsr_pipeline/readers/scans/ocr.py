"""Local OCR."""

from statistics import mean

import cv2
import numpy as np
from PIL import Image

from rnsr_pipeline.readers.scans.find_lines import find_lines, lone_marks, sides, straightened
from rnsr_pipeline.readers.scans.marks import with_settled_marks
from rnsr_pipeline.readers.scans.networks import Floats, Grey
from rnsr_pipeline.readers.scans.read_line import Line, read_line, strip_of
from rnsr_pipeline.readers.scans.transcripts import OcrLines

UPRIGHT_BOX = 1.5  # times as high as it is wide: its text runs up or down the page
SIDEWAYS_LINE = 2.5  # the same for one line of an upright page, where it may be a lone 1
SAMPLED_LINES, SAMPLED_WIDTH = 5, 400  # lines, and pixels of each, that show which way is up
SURE = 0.95  # the confidence with which clear print is read
CLEARLY_MORE = 1.2  # times the characters: most pages are the right way up
LEGIBLE = 0.8  # letters that the reader lacks come out as look-alikes, with less confidence
LEAST_CONFIDENCE = 0.5  # a line read with less is a speck, or in a script that the reader lacks


def recognise(picture: Image.Image, scale: float) -> OcrLines:
    """`scale` is the picture's pixels to a point."""
    cv2.setNumThreads(1)  # each core has a worker of its own
    page, boxes = _upright(np.asarray(picture.convert("L")))
    lines = [_read_box(page, box) for box in boxes]
    for box in lone_marks(page, boxes):
        line = read_line(strip_of(page, box))
        if line.text.strip().isdecimal() and line.confidence > SURE:
            boxes.append(box)
            lines.append(line)
    kept = [n for n, line in enumerate(lines) if line.confidence >= LEAST_CONFIDENCE]
    if not kept:
        return OcrLines([], [], 0, scale)
    unread = [1 if line.text and line.confidence < LEGIBLE else line.unread for line in lines]
    return OcrLines(
        [" ".join(text.split()) for text in with_settled_marks([lines[n] for n in kept])],
        [boxes[n].tolist() for n in kept],
        mean(lines[n].confidence for n in kept),
        scale,
        float(np.average(unread, weights=[max(sides(box)) for box in boxes])),
    )


def _read_box(page: Grey, box: Floats) -> Line:
    width, height = sides(box)
    ways = (1, -1) if height > SIDEWAYS_LINE * width else (0,)
    readings = (read_line(strip_of(page, np.roll(box, way, axis=0))) for way in ways)
    return max(readings, key=lambda line: sum(line.likelihoods))


def _upright(picture: Grey) -> tuple[Grey, list[Floats]]:
    """The page straight and the right way up, and the boxes of its lines."""
    page = straightened(picture)
    boxes = find_lines(page)
    shapes = list(map(sides, boxes))
    down = sum(height for width, height in shapes if height > UPRIGHT_BOX * width)
    if down > sum(width for width, height in shapes if width > UPRIGHT_BOX * height):
        page = straightened(np.ascontiguousarray(np.rot90(picture)))
        boxes = find_lines(page)
    if _is_upside_down(page, boxes):
        far_corner = np.array(page.shape[::-1], np.float32) - 1
        page = np.ascontiguousarray(np.rot90(page, 2))
        boxes = [far_corner - np.roll(box, 2, axis=0) for box in reversed(boxes)]
    return page, boxes


def _is_upside_down(page: Grey, boxes: list[Floats]) -> bool:
    widest = sorted(boxes, key=lambda box: -sides(box)[0])[:SAMPLED_LINES]
    strips = [strip_of(page, box)[:, :SAMPLED_WIDTH] for box in widest]
    as_it_lies = list(map(read_line, strips))
    if all(line.confidence > SURE and not line.unread for line in as_it_lies):
        return False
    turned = [read_line(np.ascontiguousarray(np.rot90(strip, 2))) for strip in strips]
    return _sure_characters(turned) > CLEARLY_MORE * _sure_characters(as_it_lies)


def _sure_characters(lines: list[Line]) -> int:
    characters = (pair for line in lines for pair in zip(line.text, line.likelihoods, strict=True))
    return sum(c.isalnum() and likelihood > SURE for c, likelihood in characters)
