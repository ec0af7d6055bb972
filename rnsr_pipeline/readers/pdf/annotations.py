"""What is typed onto a PDF page rather than printed on it: form fields and comments."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import pypdfium2.raw as raw

from rnsr_pipeline.readers.flow import one_line

_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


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
