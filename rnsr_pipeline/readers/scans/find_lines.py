"""Straighten a page, and find the boxes of its lines of text."""

from math import sqrt

import cv2
import numpy as np
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from rnsr_pipeline.readers.scans.networks import Floats, Grey, text_likelihood

# The finder's cost goes with its pixels. With fewer, it loses short figures in 6-point tables.
USUAL_PIXELS, MOST_PIXELS = 1_250_000, 2_500_000
MOST_ENLARGED = 2  # times, for a small picture
LOWEST_LINE = 11  # of the finder's pixels: if most lines are lower, it looks again more closely
SIDE_STEP = 32  # pixels; the finder takes only multiples of it
TWO_LINES = 1.8  # times the usual height: such a box may hold more than one line
LOWEST_DIGIT = 0.4  # of the height of a line's box
NARROWEST_DIGIT = 0.3  # of its own height; a scrap of a rule is narrower
MOST_LONE_MARKS = 50  # more are the grain of a photograph
SKEW_SIDE = 900  # pixels, which are enough to see rows of ink
MOST_SKEW, LEAST_SKEW = 5.0, 0.15  # degrees
MOST_INK_POINTS = 40_000  # more would cost time and give the same angle

# RapidOCR's own settings, but for its limit of 1,000 lines, which a dense table passes.
_to_boxes = DBPostProcess(
    thresh=0.3, box_thresh=0.5, max_candidates=20_000, unclip_ratio=1.6, use_dilation=True
)


def find_lines(page: Grey) -> list[Floats]:
    """The four corners of each, clockwise from the top left."""
    scale = min(sqrt(USUAL_PIXELS / page.size), MOST_ENLARGED)
    boxes = _boxes_at(page, scale)
    if boxes and scale < 1 and scale * _usual_height(boxes) < LOWEST_LINE:
        boxes = _boxes_at(page, sqrt(MOST_PIXELS / page.size))
    usual = _usual_height(boxes)
    boxes = [line for box in boxes for line in _parted(page, box, usual)]
    return sorted(boxes, key=lambda box: (box[0, 1], box[0, 0]))


def lone_marks(page: Grey, boxes: list[Floats]) -> list[Floats]:
    """Boxes for ink that is shaped like one digit and is in no line. The finder misses some."""
    if not boxes:
        return []
    usual = _usual_height(boxes)
    ink = cv2.threshold(page, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    margin = round(usual / 4)
    for box in boxes:
        (left, top), (right, bottom) = box.min(axis=0).astype(int), box.max(axis=0).astype(int)
        ink[max(top, 0) : bottom + 1, max(left - margin, 0) : right + margin] = 0
    found = []
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if LOWEST_DIGIT * usual < height < usual and NARROWEST_DIGIT * height < width < height:
            around = ink[max(y - margin, 0) : y + height + margin, max(x - margin, 0) :]
            if around[:, : width + 2 * margin].sum() == ink[y : y + height, x : x + width].sum():
                found.append(_box(x - margin, y - margin, x + width + margin, y + height + margin))
    return found[:MOST_LONE_MARKS]


def _parted(page: Grey, box: Floats, usual: float) -> list[Floats]:
    """The finder may take short lines that are set close for one line of large type."""
    width, height = sides(box)
    if min(width, height) < TWO_LINES * usual:
        return [box]
    (left, top), (right, bottom) = box.min(axis=0).astype(int), box.max(axis=0).astype(int)
    ink = cv2.threshold(
        page[top:bottom, left:right], 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU
    )[1]
    edges = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False))
    rows = [
        (start, end)
        for start, end in edges.reshape(-1, 2)
        if start > 0 and end < len(ink) and end - start > LOWEST_DIGIT * usual  # not a neighbour's
    ]
    heights = [end - start for start, end in rows]
    if len(rows) < 2 or max(heights) > TWO_LINES * min(heights):  # such as accents over a title
        return [box]
    margin = min(heights) / 4
    return [_box(left, top + start - margin, right, top + end + margin) for start, end in rows]


def _box(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


def _usual_height(boxes: list[Floats]) -> float:
    return float(np.median([min(sides(box)) for box in boxes] or [0]))


def sides(box: Floats) -> tuple[float, float]:
    """Its width and height."""
    return float(np.linalg.norm(box[1] - box[0])), float(np.linalg.norm(box[3] - box[0]))


def _boxes_at(page: Grey, scale: float) -> list[Floats]:
    size = [max(1, round(side * scale / SIDE_STEP)) * SIDE_STEP for side in page.shape[::-1]]
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    likelihood = text_likelihood(cv2.resize(page, size, interpolation=smoothing))
    return [box.astype(np.float32) for box in _to_boxes(likelihood, page.shape)[0]]


def straightened(page: Grey) -> Grey:
    """Turned by the small angle at which its rows of ink are sharpest."""
    angle = _skew(page)
    if abs(angle) <= LEAST_SKEW:
        return page
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    paper = int(np.median(page[::8, ::8]))
    turned: Grey = cv2.warpAffine(
        page, turn, (width, height), flags=cv2.INTER_CUBIC, borderValue=paper
    )
    return turned


def _skew(page: Grey) -> float:
    scale = min(1, SKEW_SIDE / max(page.shape))
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    small = cv2.resize(page, size, interpolation=cv2.INTER_AREA)
    # What is darker than its surroundings, so that the table under a receipt is not ink.
    ink = cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8))
    ys, xs = np.nonzero(cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)[1])
    if not len(ys):
        return 0
    every = 1 + len(ys) // MOST_INK_POINTS
    ys, xs = ys[::every], xs[::every]

    def sharpness(angle: float) -> tuple[int, float]:
        rows = np.round(ys - xs * np.tan(np.radians(angle))).astype(int)
        return int((np.diff(np.bincount(rows - rows.min())) ** 2).sum()), -abs(angle)

    rough = max(np.arange(-MOST_SKEW, MOST_SKEW + 0.1, 0.5), key=sharpness)
    return float(max(rough + np.arange(-4, 5) / 10, key=sharpness))
