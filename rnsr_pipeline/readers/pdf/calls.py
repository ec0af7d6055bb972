"""pdfium's per-character and per-object functions, called in bulk.

A page needs thousands of these calls. Declared with plain addresses and driven by `map`, each
costs a fraction of what pypdfium2's typed bindings do.
"""

import ctypes
import struct
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import c_double, c_int, c_ubyte, c_void_p
from functools import lru_cache
from itertools import repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def _declare(function: Any, returns: Any, *takes: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the GIL, which saves time on calls this short.
    declared: Any = ctypes.PYFUNCTYPE(returns, *takes)(address(function))
    if not takes:  # it gets ints and `_pointer`s, which halves the call by not converting them
        declared.argtypes = None
    return cast(Callable[..., Any], declared)


@lru_cache(maxsize=1)
def _pointer(at: int) -> Any:
    return ctypes.byref(ctypes.c_char.from_address(at))


_char_box = _declare(raw.FPDFText_GetLooseCharBox, c_int)
_char_ink = _declare(raw.FPDFText_GetCharBox, c_int, c_void_p, c_int, *[c_void_p] * 4)
_char_matrix = _declare(raw.FPDFText_GetMatrix, c_int)
_char_size = _declare(raw.FPDFText_GetFontSize, c_double)
char_code = _declare(raw.FPDFText_GetUnicode, c_int)
char_object = _declare(raw.FPDFText_GetTextObject, c_void_p)
_char_origin = _declare(raw.FPDFText_GetCharOrigin, c_int)
object_font = _declare(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
page_object = _declare(raw.FPDFPage_GetObject, c_void_p)
form_object = _declare(raw.FPDFFormObj_GetObject, c_void_p)
object_type = _declare(raw.FPDFPageObj_GetType, c_int, c_void_p)
object_mark = _declare(raw.FPDFPageObj_GetMarkedContentID, c_int, c_void_p)
object_bounds = _declare(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
draw_mode = _declare(raw.FPDFPath_GetDrawMode, c_int, *[c_void_p] * 3)
segment_count = _declare(raw.FPDFPath_CountSegments, c_int, c_void_p)
path_segment = _declare(raw.FPDFPath_GetPathSegment, c_void_p)
segment_type = _declare(raw.FPDFPathSegment_GetType, c_int, c_void_p)
segment_point = _declare(raw.FPDFPathSegment_GetPoint, c_int, *[c_void_p] * 3)
font_is_embedded = _declare(raw.FPDFFont_GetIsEmbedded, c_int, c_void_p)
set_active = _declare(raw.FPDFPageObj_SetIsActive, c_int, c_void_p, c_int)
clip_segment_count = _declare(raw.FPDFClipPath_CountPathSegments, c_int, c_void_p, c_int)
clip_segment = _declare(raw.FPDFClipPath_GetPathSegment, c_void_p, c_void_p, c_int, c_int)

# These are called on every object of every page, and take what `as_arguments` gives.
text_mode = _declare(raw.FPDFTextObj_GetTextRenderMode, c_ubyte)  # 255 for any other object
object_clip = _declare(raw.FPDFPageObj_GetClipPath, c_void_p)
clip_path_count = _declare(raw.FPDFClipPath_CountPaths, c_int)  # -1 if there is no clip
_bounds = _declare(raw.FPDFPageObj_GetBounds, c_int)
_colour = _declare(raw.FPDFPageObj_GetFillColor, c_int)

# Scratch space that can be shared, since pdfium may only be called from one thread.
_MATRIX, _ORIGIN = array("f", [0] * 6), array("d", [0] * 2)
_MATRIX_AT, _X_AT = (_pointer(out.buffer_info()[0]) for out in (_MATRIX, _ORIGIN))
_Y_AT = _pointer(_ORIGIN.buffer_info()[0] + _ORIGIN.itemsize)
_BOXES = (ctypes.c_float * 4096)()
_BOX_SLOTS = [ctypes.byref(_BOXES, offset) for offset in range(0, ctypes.sizeof(_BOXES), 16)]
_FIELD_SLOTS = [
    [ctypes.byref(_BOXES, offset) for offset in range(field, ctypes.sizeof(_BOXES), 16)]
    for field in range(0, 16, 4)
]


def each(function: Callable[..., Any], owner: int, indexes: Sequence[int]) -> list[Any]:
    return list(map(function, repeat(_pointer(owner)), indexes))


def char_boxes(text_page: int, indexes: Sequence[int]) -> Iterator[tuple[float, ...]]:
    """Left, top, right and bottom of each character, as wide as its advance."""
    out, page = bytearray(), _pointer(text_page)
    for first in range(0, len(indexes), len(_BOX_SLOTS)):
        part = indexes[first : first + len(_BOX_SLOTS)]
        ctypes.memset(_BOXES, 0, 16 * len(part))
        list(map(_char_box, repeat(page), part, _BOX_SLOTS))
        out += memoryview(_BOXES).cast("B")[: 16 * len(part)]
    return struct.iter_unpack("4f", out)


def ink_box(text_page: int, index: int) -> tuple[float, float, float, float]:
    """Left, bottom, right and top of a character's outline. It is empty if its font lacks it."""
    out = array("d", [0] * 4)
    start = out.buffer_info()[0]
    _char_ink(text_page, index, *range(start, start + 4 * out.itemsize, out.itemsize))
    left, right, bottom, top = out
    return left, bottom, right, top


def as_arguments(handles: Iterable[int]) -> list[Any]:
    return list(map(c_void_p.from_param, handles))


def all_bounds(objects: list[Any]) -> NDArray[np.float32]:
    """A row of left, bottom, right and top for each object."""
    return np.frombuffer(_four_fields(_bounds, objects), np.float32).reshape(-1, 4)


def all_colours(objects: list[Any]) -> NDArray[np.int32]:
    """A row of red, green, blue and alpha for each object's fill."""
    return np.frombuffer(_four_fields(_colour, objects), np.int32).reshape(-1, 4)


def _four_fields(function: Callable[..., Any], objects: list[Any]) -> bytearray:
    out = bytearray()
    for first in range(0, len(objects), len(_BOX_SLOTS)):
        part = objects[first : first + len(_BOX_SLOTS)]
        ctypes.memset(_BOXES, 0, 16 * len(part))
        list(map(function, part, *_FIELD_SLOTS))
        out += memoryview(_BOXES).cast("B")[: 16 * len(part)]
    return out


def char_style(text_page: int, index: int) -> tuple[Sequence[float], Sequence[float], float, int]:
    """A character's matrix, origin, font size and font."""
    page = _pointer(text_page)
    _char_matrix(page, index, _MATRIX_AT)
    _char_origin(page, index, _X_AT, _Y_AT)
    font = object_font(char_object(page, index))
    return _MATRIX[:4], _ORIGIN[:], _char_size(page, index), font


def results(
    function: Callable[..., Any], handles: Sequence[int], type_code: str, count: int
) -> Iterator[tuple[Any, ...]]:
    """For each handle, the values that `function` writes through its `count` pointers."""
    out = array(type_code, [0]) * (count * len(handles))
    start, size = out.buffer_info()[0], out.itemsize
    end = start + len(out) * size
    slots = [range(start + field * size, end, count * size) for field in range(count)]
    list(map(function, handles, *slots))
    return struct.iter_unpack(f"{count}{type_code}", out)
