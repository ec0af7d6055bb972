"""pdfium's per-character and per-object functions, called in bulk.

A page needs thousands of these calls. Declared with plain addresses and driven by `map`, each
costs a fraction of what pypdfium2's typed bindings do.
"""

import ctypes
import struct
from array import array
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_double, c_int, c_void_p
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def _declare(function: Any, returns: Any, *takes: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the GIL, which saves time on calls this short.
    return ctypes.PYFUNCTYPE(returns, *takes)(address(function))


_char_box = _declare(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_char_matrix = _declare(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_char_size = _declare(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
char_code = _declare(raw.FPDFText_GetUnicode, c_int, c_void_p, c_int)
_char_object = _declare(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_char_origin = _declare(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_object_font = _declare(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
page_object = _declare(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _declare(raw.FPDFFormObj_GetObject, c_void_p, c_void_p, c_int)
object_type = _declare(raw.FPDFPageObj_GetType, c_int, c_void_p)
object_bounds = _declare(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
fill_colour = _declare(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
draw_mode = _declare(raw.FPDFPath_GetDrawMode, c_int, *[c_void_p] * 3)
segment_count = _declare(raw.FPDFPath_CountSegments, c_int, c_void_p)
path_segment = _declare(raw.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
segment_type = _declare(raw.FPDFPathSegment_GetType, c_int, c_void_p)
segment_point = _declare(raw.FPDFPathSegment_GetPoint, c_int, *[c_void_p] * 3)

# Scratch space that can be shared, since pdfium may only be called from one thread.
_MATRIX, _ORIGIN = array("f", [0] * 6), array("d", [0] * 2)
_MATRIX_AT, _ORIGIN_AT = _MATRIX.buffer_info()[0], _ORIGIN.buffer_info()[0]


def each(function: Callable[..., Any], owner: int, indexes: Sequence[int]) -> list[Any]:
    return list(map(function, repeat(owner), indexes))


def char_boxes(text_page: int, indexes: Sequence[int]) -> Iterator[tuple[float, ...]]:
    """Left, top, right and bottom of each character, as wide as its advance."""
    out, (slots, *_) = _outputs("f", 4, len(indexes))
    list(map(_char_box, repeat(text_page), indexes, slots))
    return struct.iter_unpack("4f", out)


def char_style(text_page: int, index: int) -> tuple[Sequence[float], Sequence[float], float, int]:
    """A character's matrix, origin, font size and font."""
    _char_matrix(text_page, index, _MATRIX_AT)
    _char_origin(text_page, index, _ORIGIN_AT, _ORIGIN_AT + _ORIGIN.itemsize)
    font = _object_font(_char_object(text_page, index))
    return _MATRIX[:4], _ORIGIN[:], _char_size(text_page, index), font


def results(
    function: Callable[..., Any], handles: Sequence[int], type_code: str, count: int
) -> Iterator[tuple[Any, ...]]:
    """For each handle, the values that `function` writes through its `count` pointers."""
    out, slots = _outputs(type_code, count, len(handles))
    list(map(function, handles, *slots))
    return struct.iter_unpack(f"{count}{type_code}", out)


def _outputs(type_code: str, width: int, rows: int) -> tuple["array[Any]", list[range]]:
    out = array(type_code, [0]) * (width * rows)
    start, size = out.buffer_info()[0], out.itemsize
    end = start + len(out) * size
    return out, [range(start + field * size, end, width * size) for field in range(width)]
