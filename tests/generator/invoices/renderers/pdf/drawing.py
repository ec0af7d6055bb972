"""Check finished pages, and draw them."""

import io
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

from tests.generator.invoices.renderers.pdf.blocks import Block, Box, DoesNotFitError, Text

# How far a line's baseline lies below its top, in font sizes.
BASELINE = 0.95
DRAWING_ORDERS = {
    "reading": lambda text: 0,
    "bold_first": lambda text: not text.bold,
    "left_to_right": lambda text: text.x // 100,
}


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    content: Block

    @property
    def texts(self) -> list[Text]:
        return [mark for mark in self.content.marks if isinstance(mark, Text)]

    @property
    def boxes(self) -> list[Box]:
        return [mark for mark in self.content.marks if isinstance(mark, Box)]


def check_legible(page: Page) -> None:
    texts = sorted(page.texts, key=lambda text: text.y)
    for n, text in enumerate(texts):
        right, bottom = text.x + text.width, text.y + text.size
        if min(text.x, text.y) < 0 or right > page.width or bottom > page.height:
            raise DoesNotFitError(f"{text.text!r} runs off the page")
        for other in texts[n + 1 :]:
            if other.y >= bottom:
                break
            if other.x < right and text.x < other.x + other.width:
                raise DoesNotFitError(f"{text.text!r} overlaps {other.text!r}")


def draw(pages: list[Page], order: str) -> bytes:
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=1)
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.setLineWidth(0.5)
        for box in sorted(page.boxes, key=lambda box: not box.fill):
            draw_box(canvas, box, page.height - box.y)
        for text in sorted(page.texts, key=DRAWING_ORDERS[order]):
            canvas.setFont(text.face, text.size)
            canvas.setFillColor(text.colour)
            canvas.drawString(text.x, page.height - text.y - BASELINE * text.size, text.text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def draw_box(canvas: Canvas, box: Box, top: float) -> None:
    canvas.setDash([3, 2] if box.dashed else [])
    if box.stroke:
        canvas.setStrokeColor(box.stroke)
    if box.fill:
        canvas.setFillColor(box.fill)
    bottom = top - box.height
    if box.width and box.height:
        canvas.rect(box.x, bottom, box.width, box.height, bool(box.stroke), bool(box.fill))
    else:
        canvas.line(box.x, top, box.x + box.width, bottom)
