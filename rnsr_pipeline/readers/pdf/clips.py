"""The text that a clip, or the edge of the page, cuts off."""

import numpy as np

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.objects import Boxes, Indexes, PageObjects

WIDEST_STEP = 5.0  # points, between the glyphs of one run that are drawn one by one
LEAST_CUT = 0.25  # of a line's height: a clip that takes less takes only the tails of letters
MOST_SEGMENTS = 64  # a longer clip is an outline in a picture, and is not traced
_OUTWARDS = np.array([-1, -1, 1, 1], np.float32)


def cutting_windows(objects: PageObjects, page_box: Box) -> dict[int, Box]:
    """For each text object that may have lost a letter, the box outside which it does not show."""
    left, bottom, right, _ = objects.text_boxes.T
    steps = np.maximum(abs(left[1:] - right[:-1]), abs(bottom[1:] - bottom[:-1]))
    breaks = np.flatnonzero(steps > WIDEST_STEP)
    is_end = np.zeros(len(left), bool)
    is_end[0] = is_end[-1] = is_end[breaks] = is_end[breaks + 1] = True
    # What cuts a run of text cuts one of its ends, so most pages need no more than this.
    cut = _cut(objects, objects.texts[is_end], page_box)
    return cut if not cut or is_end.all() else _cut(objects, objects.texts, page_box)


def _cut(objects: PageObjects, orders: Indexes, page_box: Box) -> dict[int, Box]:
    boxes = objects.boxes.take(orders, 0)
    windows = np.empty_like(boxes)
    windows[:] = page_box
    known: dict[tuple[int, int], Box | None] = {}
    own = _clips(objects, orders.tolist(), known)
    if own:
        places, clips = zip(*own, strict=True)
        np.maximum.at(windows[:, :2], list(places), np.array(clips)[:, :2])
        np.minimum.at(windows[:, 2:], list(places), np.array(clips)[:, 2:])
    for number, clip in _clips(objects, [order for order, _ in objects.forms], known):
        inner = objects.forms[number][1]
        _narrow(windows[slice(*np.searchsorted(orders, (inner.start, inner.stop)))], clip)
    beyond = (boxes - windows) * _OUTWARDS
    if beyond.max() <= 0:
        return {}
    is_cut = beyond.max(1) > LEAST_CUT * (boxes[:, 2:] - boxes[:, :2]).min(1)
    return dict(zip(orders[is_cut].tolist(), windows[is_cut].tolist(), strict=True))


def _narrow(windows: Boxes, clip: Box) -> None:
    np.maximum(windows[:, :2], clip[:2], out=windows[:, :2])
    np.minimum(windows[:, 2:], clip[2:], out=windows[:, 2:])


def _clips(
    objects: PageObjects, orders: list[int], known: dict[tuple[int, int], Box | None]
) -> list[tuple[int, Box]]:
    """The box of each path that clips an object, with the object's place in `orders`."""
    clips = list(map(calls.object_clip, [objects.arguments[order] for order in orders]))
    counts = list(map(calls.clip_path_count, calls.as_arguments(clips)))
    found = []
    for place, count in enumerate(counts if max(counts, default=0) > 0 else ()):
        for path in range(count):
            outer = objects.outer(orders[place])
            shared = calls.clip_segment(clips[place], path, 0), id(outer)
            if shared not in known:
                box = _path_box(clips[place], path)
                known[shared] = outer.on_rect(*box) if box and outer else box
            if box := known[shared]:
                found.append((place, box))
    return found


def _path_box(clip: int, path: int) -> Box | None:
    count = calls.clip_segment_count(clip, path)
    if not 0 < count <= MOST_SEGMENTS:
        return None
    segments = [calls.clip_segment(clip, path, index) for index in range(count)]
    xs, ys = zip(*calls.results(calls.segment_point, segments, "f", 2), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
