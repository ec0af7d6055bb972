"""Read one line of a page, and notice any of its ink that gave no character."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from rnsr_pipeline.readers.scans.find_lines import sides
from rnsr_pipeline.readers.scans.networks import Floats, Grey, alphabet, character_likelihoods
from rnsr_pipeline.readers.scans.transcripts import UNREAD

HEIGHT, STEP = 48, 8  # pixels: the reader's line, and how far it moves for each character or gap
WIDEST = 6400  # pixels; the reader's memory grows with the square of a line's width
MARGIN = 14  # pixels of paper at each end; the reader is less sure of a line that has none
PAPER_PERCENTILE = 70  # a line's box is mostly paper, so whatever is lighter than this is noise
SMOOTHING = 1.2  # pixels; without it, the grain of a poor scan turns commas into points
NARROWED = 0.9  # of a line's width, which sets its cost; any less, and doubled letters merge
CROWDED = 0.68  # characters to a step: such a line may have lost some, and is read again wider
WIDENED = 1.05
EDGE, RULE_BLUR = 9, 2  # pixels: the top and bottom of a line, and how far a rule's grey spreads
RULE_INK = 0.7  # of a row of pixels there; the tails of letters fill far less
LETTER_INK = 0.2  # of a line's height: a column with less holds only a rule, a dash or a dot
CHARACTER_REACH = 4  # steps on each side of where a character is read, which its ink may fill
LEAST_UNREAD = 4  # steps with ink and no character, which is about two letters


class Line(NamedTuple):
    text: str
    likelihoods: list[float]  # of each character
    comma_shares: list[float]  # for each character: how likely a comma is, against a point
    unread: float  # the share of its ink that gave no character

    @property
    def confidence(self) -> float:
        known = [p for c, p in zip(self.text, self.likelihoods, strict=True) if c not in _NO_SIGN]
        return sum(known) / max(len(known), 1)


_NO_SIGN = f" {UNREAD}"


def strip_of(page: Grey, box: Floats) -> Grey:
    """The line in a box, level, cleaned and at the reader's height."""
    width, height = sides(box)
    length = max(1, min(round(width * HEIGHT / max(height, 1)), WIDEST))
    corners = np.array([[0, 0], [length, 0], [0, HEIGHT]], np.float32)
    strip = cv2.warpAffine(
        page,
        cv2.getAffineTransform(box[[0, 1, 3]], corners),
        (length, HEIGHT),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    strip = cv2.GaussianBlur(strip, (0, 0), SMOOTHING)
    darkest, middle, paper, lightest = _percentiles(strip, [1, 50, PAPER_PERCENTILE, 99])
    if lightest - middle > middle - darkest and middle < 128:  # light print on a dark ground
        strip = 255 - strip
        darkest, paper = _percentiles(strip, [1, PAPER_PERCENTILE])
    stretched = (strip.astype(np.float32) - darkest) * (255 / max(paper - darkest, 1))
    cleaned = stretched.clip(0, 255).astype(np.uint8)
    _erase_rules(cleaned)
    return np.pad(cleaned, ((0, 0), (MARGIN, MARGIN)), constant_values=255)


def _percentiles(strip: Grey, ranks: list[int]) -> list[int]:
    """From a histogram, which is several times faster than sorting."""
    counts = cv2.calcHist([strip], [0], None, [256], [0, 256]).cumsum()
    return [int(np.searchsorted(counts, strip.size * rank / 100)) for rank in ranks]


def _erase_rules(strip: Grey) -> None:
    """The reader drops digits from a short figure that stands on a rule, as a total does."""
    is_rule = (strip < 128).mean(axis=1) > RULE_INK
    if (above := np.flatnonzero(is_rule[:EDGE])).size:
        strip[: above[-1] + RULE_BLUR] = 255
    if (below := np.flatnonzero(is_rule[-EDGE:])).size:
        strip[HEIGHT - EDGE + below[0] - RULE_BLUR :] = 255


def read_line(strip: Grey) -> Line:
    line = _read_at(strip, NARROWED)
    if len(line.text) > CROWDED * strip.shape[1] * NARROWED / STEP:
        return _read_at(strip, WIDENED)
    return line


def _read_at(strip: Grey, share: float) -> Line:
    count = max(2, round(strip.shape[1] * share / STEP))
    narrowed = cv2.resize(strip, (count * STEP, HEIGHT))
    steps = character_likelihoods(narrowed)
    best = steps.argmax(axis=1)
    # The reader repeats a character for as long as it sees it, and gives 0 between two.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    likelihoods = np.maximum.reduceat(steps[np.arange(count), best], starts)
    commas, points = np.maximum.reduceat(steps[:, _comma_and_point()], starts).T
    comma_shares = commas / np.maximum(commas + points, np.finfo(np.float32).tiny)
    characters = {
        int(step): (alphabet()[best[step]], float(likelihood), float(share))
        for step, likelihood, share in zip(starts, likelihoods, comma_shares, strict=True)
        if best[step]
    }
    stretches, unread = _unread_ink(narrowed, [s for s, c in characters.items() if c[0] != " "])
    characters |= dict.fromkeys(stretches, (UNREAD, 0.0, 0.0))
    ordered = [characters[step] for step in sorted(characters)]
    return Line(
        "".join(c[0] for c in ordered), [c[1] for c in ordered], [c[2] for c in ordered], unread
    )


@cache
def _comma_and_point() -> list[int]:
    return [alphabet().index(mark) for mark in ",."]


def _unread_ink(strip: Grey, read_at: list[int]) -> tuple[list[int], float]:
    """The step at which each stretch of it begins, and its share of all the ink."""
    is_letter = (strip < 128).mean(axis=0) > LETTER_INK
    inked = np.flatnonzero(is_letter.reshape(-1, STEP).any(axis=1))
    distances = np.abs(inked[:, None] - np.array(read_at, int))
    missed = inked[(distances > CHARACTER_REACH).all(axis=1)]
    between = np.searchsorted(read_at, missed)
    _, firsts, lengths = np.unique(between, return_index=True, return_counts=True)
    is_long = lengths >= LEAST_UNREAD
    return missed[firsts[is_long]].tolist(), float(lengths[is_long].sum() / max(len(inked), 1))
