"""Make pictures of pages, and PDFs that hold them."""

import io

import pypdfium2 as pdfium
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.documents import HEIGHT, Pdf

INVISIBLE = 3  # the PDF text rendering mode that scanners use for their OCR


def picture_of(pdf, height=HEIGHT, width=595):
    """The top left of its first page."""
    page = pdfium.PdfDocument(pdf.bytes())[0]
    return page.render(scale=2, crop=(0, HEIGHT - height, 595 - width, 0)).to_pil().convert("L")


def slip(text):
    return picture_of(Pdf().text(20, 30, text), height=50, width=250)


def saved(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def scan_of(pdf):
    """A page that shows only a picture of `pdf`. Text can be added to it."""
    scan = Pdf()
    scan.canvas.drawImage(ImageReader(picture_of(pdf)), 0, 0, 595, HEIGHT)
    return scan


def with_ocr_layer(scan):
    """Text that is added from now on is invisible."""
    mode = scan.canvas.beginText()
    mode.setTextRenderMode(INVISIBLE)
    scan.canvas.drawText(mode)
    return scan


def blank_pages(count):
    first, *others = (Image.new("L", (40, 40 + n), 255) for n in range(count))
    return saved(first, "TIFF", save_all=True, append_images=others)
