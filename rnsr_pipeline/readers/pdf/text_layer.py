"""Whether a page's text layer can stand for the page."""

import ctypes
from contextlib import closing
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.model.content import PageContent
from rnsr_pipeline.readers.pdf import calls
from rnsr_pipeline.readers.pdf.drawing import has_picture, picture_share
from rnsr_pipeline.readers.pdf.objects import DEEPEST_FORM
from rnsr_pipeline.readers.scans.causes import GARBLED, NO_TEXT, ONLY_A_STAMP, UNDER_TYPED_TEXT
from rnsr_pipeline.readers.scans.legibility import is_garbled

LONGEST_STAMP = 120  # characters: less text than this on a large picture is not the picture's own
LONGEST_HEADER = 1500  # characters: a page with more is typed, and its picture is an illustration
LARGE_PICTURE = 0.5  # of the page
FEW_OBJECTS = 60  # on a page of more, a scan is among the first or last things that are drawn
END_OBJECTS = 3
WHOLE_PAGE = 0.9  # of the page: such a picture covers any text that was drawn before it
HEAD_AND_FOOT = 0.12  # of the page's height: typed text there may overlap a scan's margin
LIGHTEST_INK, LEAST_PAPER = 180, 0.6  # a grey level, and the share of a scan that is lighter
GLANCE = 200  # pixels across, which are enough to tell paper from a photograph


def judge_layer(page: Any, text: str, content: PageContent) -> None:
    """Note on `content` why the page has to be transcribed, or that a scanner made its text."""
    if not text:
        content.gap = NO_TEXT if has_picture(page) else None
    elif len(text) < LONGEST_STAMP and picture_share(page) > LARGE_PICTURE:
        content.gap = ONLY_A_STAMP
    elif is_garbled(text):
        content.gap = GARBLED
    elif _has_picture_at_an_end(page) and picture_share(page) > LARGE_PICTURE:
        pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=DEEPEST_FORM))
        area = max((picture.get_bounds() for picture in pictures), key=_size)
        if _is_text_unseen(page):
            content.has_ocr_layer = True
        elif len(text) < LONGEST_HEADER and _is_bare_paper(page, area):
            content.gap = UNDER_TYPED_TEXT
    content.is_scan = bool(content.gap)


def _has_picture_at_an_end(page: Any) -> bool:
    count = raw.FPDFPage_CountObjects(page.raw)
    ends = calls.each(calls.page_object, calls.address(page.raw), _ends(count))
    return any(map(_is_picture, ends))


def _ends(count: int) -> list[int]:
    """On a page of few objects, a typed header may come before the scan and a footer after it."""
    if count <= FEW_OBJECTS:
        return list(range(count))
    return [*range(END_OBJECTS), *range(count - END_OBJECTS, count)]


def _is_picture(shape: int, depth: int = 0) -> bool:
    kind = calls.object_type(shape)
    if kind != raw.FPDF_PAGEOBJ_FORM or depth >= DEEPEST_FORM:
        return bool(kind == raw.FPDF_PAGEOBJ_IMAGE)
    count = raw.FPDFFormObj_CountObjects(ctypes.cast(shape, raw.FPDF_PAGEOBJECT))
    inner = calls.each(calls.form_object, shape, _ends(count))
    return any(_is_picture(each, depth + 1) for each in inner)


def _size(box: tuple[float, float, float, float]) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _is_text_unseen(page: Any) -> bool:
    """Whether most of it is drawn without ink, or lies under a picture that is drawn later."""
    kinds = [raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE]
    seen, count, page_size = 0, 0, _size(page.get_bbox())
    for shape in page.get_objects(kinds, max_depth=DEEPEST_FORM):
        if shape.type == raw.FPDF_PAGEOBJ_TEXT:
            mode = raw.FPDFTextObj_GetTextRenderMode(shape.raw)
            seen, count = seen + (mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE), count + 1
        elif _size(shape.get_bounds()) > WHOLE_PAGE * page_size:
            seen = 0
    return 2 * seen < count


def _is_bare_paper(page: Any, area: tuple[float, float, float, float]) -> bool:
    """Whether the picture is mostly white, and the typed text stands around it and not on it."""
    left, bottom, right, top = area
    height = page.get_bbox()[3] - page.get_bbox()[1]
    with closing(page.get_textpage()) as text_page:
        middle = text_page.get_text_bounded(
            left, bottom + HEAD_AND_FOOT * height, right, top - HEAD_AND_FOOT * height
        )
    if len(middle) >= LONGEST_STAMP:
        return False
    glance = page.render(scale=GLANCE / max(page.get_size()), grayscale=True).to_pil()
    greys = glance.convert("L").histogram()
    return bool(sum(greys[LIGHTEST_INK:]) > LEAST_PAPER * sum(greys))
