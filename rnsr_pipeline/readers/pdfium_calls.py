"""pdfium's per-character and per-object functions, called in bulk.

A page needs thousands of these calls. Declared with plain addresses and driven by `map`, each
costs a fraction of what pypdfium2's typed bindings do.
"""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from ctypes import c_double, c_int, c_void_p
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def _declare(function: Any, returns: Any, *takes: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the GIL, which saves time on calls this short.
    return ctypes.PYFUNCTYPE(returns, *takes)(address(function))


char_box = _declare(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
char_matrix = _declare(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
char_size = _declare(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
char_code = _declare(raw.FPDFText_GetUnicode, c_int, c_void_p, c_int)
char_object = _declare(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_char_origin = _declare(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
object_font = _declare(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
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


def each(function: Callable[..., Any], owner: int, indexes: Sequence[int]) -> list[Any]:
    return list(map(function, repeat(owner), indexes))


def structs(
    function: Callable[..., Any], text_page: int, indexes: Sequence[int], floats: int
) -> list[tuple[float, ...]]:
    """For each character, the struct of so many floats that `function` fills."""
    out, (slots, *_) = _outputs("f", floats, len(indexes))
    list(map(function, repeat(text_page), indexes, slots))
    return _rows(out, floats)


def origins(text_page: int, indexes: Sequence[int]) -> list[tuple[float, ...]]:
    out, slots = _outputs("d", 2, len(indexes))
    list(map(_char_origin, repeat(text_page), indexes, *slots))
    return _rows(out, 2)


def results(
    function: Callable[..., Any], handles: Sequence[int], type_code: str, count: int
) -> list[tuple[Any, ...]]:
    """For each handle, the values that `function` writes through its `count` pointers."""
    out, slots = _outputs(type_code, count, len(handles))
    list(map(function, handles, *slots))
    return _rows(out, count)


def _outputs(type_code: str, width: int, rows: int) -> tuple["array[Any]", list[range]]:
    out = array(type_code, [0]) * (width * rows)
    start, size = out.buffer_info()[0], out.itemsize
    end = start + len(out) * size
    return out, [range(start + field * size, end, width * size) for field in range(width)]


def _rows(out: "array[Any]", width: int) -> list[tuple[Any, ...]]:
    return list(zip(*[iter(out.tolist())] * width, strict=True))
