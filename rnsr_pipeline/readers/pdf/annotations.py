"""What is put onto a PDF page rather than printed on it: form fields, comments and marks."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.readers.flow import one_line

_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_NEVER_COVER = (*_NOT_COMMENTS, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_TEXT)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def annotation_lines(page: Any) -> list[str]:
    lines = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            lines.append(_field(page.formenv, annotation))
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            lines.append("[A file is attached here, and was not read]")
        elif kind not in _NOT_COMMENTS:
            text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
            lines.append(text and f"[Comment] {text}")
        raw.FPDFPage_CloseAnnot(annotation)
    return list(dict.fromkeys(filter(None, lines)))


def marked_areas(page: Any) -> tuple[list[Box], list[Box]]:
    """The areas that annotations may cover, and those that they strike out, in PDF space."""
    covered: list[Box] = []
    struck: list[Box] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in _NEVER_COVER and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            (struck if kind == raw.FPDF_ANNOT_STRIKEOUT else covered).extend(_areas(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return covered, struck


def _areas(annotation: Any) -> Iterator[Box]:
    """One for each line of text that it marks, or else its whole rectangle."""
    quad, rect = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
    for index in range(count):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield min(xs), min(ys), max(xs), max(ys)
    if not count and raw.FPDFAnnot_GetRect(annotation, rect):
        (left, right), (bottom, top) = (
            sorted((rect.left, rect.right)),
            sorted((rect.bottom, rect.top)),
        )
        yield left, bottom, right, top


def _field(form: Any, annotation: Any) -> str:
    if not form:
        return ""
    value = _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
    name = _string(partial(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation))
    name = name or _string(partial(raw.FPDFAnnot_GetFormFieldName, form, annotation))
    return f"{name[:1].upper()}{name[1:].rstrip(':')}: {value}" if value not in ("", "Off") else ""


def _string(getter: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(getter(None, 0))
    getter(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return one_line(buffer.raw[:-2].decode("utf-16-le", "replace"))
