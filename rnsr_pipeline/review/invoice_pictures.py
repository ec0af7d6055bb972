"""The pages of an invoice, with the values that were read from them marked."""

import base64
import io
from collections.abc import Iterable, Iterator

from PIL import ImageDraw

from rnsr_pipeline.model.document import Box, Unreadable
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.readers.scans.render import render

WIDEST = 900  # pixels
MOST_PAGES = 2
_LINE, _VALUE, _TOTAL = (0, 150, 70), (40, 90, 220), (230, 0, 0)

Mark = tuple[str, int, Box | None]  # a value's name or "line", its page, and its box


def invoice_pictures(
    file: SourceFile, first_page: int, marks: Iterable[Mark], passwords: list[str]
) -> Iterator[str]:
    """Its first page, and that of its total, as JPEG in base 64."""
    if file.reader not in ("pdf", "picture"):
        return
    marks = list(marks)
    pages = sorted({first_page, *(page for name, page, _ in marks if name == "total")})
    try:
        data = file.read_bytes()
    except Unreadable:
        return
    for page in pages[:MOST_PAGES]:
        picture, scale = render(data, file.reader, page, passwords)
        picture = picture.convert("RGB")
        pen = ImageDraw.Draw(picture, "RGBA")
        for name, _, box in (mark for mark in marks if mark[1] == page):
            colour = {"line": _LINE, "total": _TOTAL}.get(name, _VALUE)
            if box:
                x0, y0, x1, y1 = (scale * edge for edge in box)
                pen.rectangle((x0 - 2, y0 - 2, x1 + 2, y1 + 2), (*colour, 30), colour, 2)
        picture.thumbnail((WIDEST, 2 * WIDEST))
        encoded = io.BytesIO()
        picture.save(encoded, "JPEG", quality=65)
        yield base64.b64encode(encoded.getvalue()).decode()
