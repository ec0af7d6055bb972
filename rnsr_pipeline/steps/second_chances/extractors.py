"""Other extractors' readings of one region of one page, each as rows of text."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from rnsr_pipeline.model.document import Region
from rnsr_pipeline.readers.docling_adapter import table_cells
from rnsr_pipeline.readers.pdf.docling_pages import convert_pdf
from rnsr_pipeline.readers.pdf.quiet import quiet_libraries
from rnsr_pipeline.tables.find.tidy import as_rows

Rows = list[list[str]]
MARGIN = 4.0  # points around the table's text, so that its outer rulings are in the crop


def crop(pdf: Any, region: Region) -> bytes:
    """A one-page PDF that shows only the region, upright."""
    assert region.box
    with closing(pdfium.PdfDocument.new()) as cropped:
        cropped.import_pages(pdf, [region.page - 1])
        page = cropped[0]
        x0, y0, x1, y1 = region.box
        x0, y0, x1, y1 = x0 - MARGIN, y0 - MARGIN / 2, x1 + MARGIN, y1 + MARGIN / 2
        left, bottom, right, top = page.get_bbox()
        shown = page.get_rotation() // 90
        box = (
            (left + x0, top - y1, left + x1, top - y0),
            (left + y0, bottom + x0, left + y1, bottom + x1),
            (right - x1, bottom + y0, right - x0, bottom + y1),
            (right - y1, top - x1, right - y0, top - x0),
        )[shown]
        _remove_outside(page, box)
        page.set_mediabox(*box)
        page.set_cropbox(*box)
        page.set_rotation((shown - region.turns) % 4 * 90)
        out = io.BytesIO()
        cropped.save(out)
        return out.getvalue()


def _remove_outside(page: Any, box: tuple[float, ...]) -> None:
    """The other extractors' time goes on parsing, so they are given no more than the table."""
    left, bottom, right, top = box
    for shape in list(page.get_objects(max_depth=1)):
        x0, y0, x1, y1 = shape.get_bounds()
        if x1 < left or x0 > right or y1 < bottom or y0 > top:
            page.remove_obj(shape)
            shape.close()
    page.gen_content()


def by_pdfplumber(page_pdf: bytes) -> Iterator[Rows]:
    import pdfplumber

    tables = []
    with quiet_libraries(), pdfplumber.open(io.BytesIO(page_pdf)) as pdf:
        page = pdf.pages[0].crop(pdf.pages[0].bbox)
        walls = [edge for edge in page.lines + page.rects if edge["width"] < 3 < edge["height"] / 2]
        for strategy in ("lines", "text") if walls else ("text",):
            settings = {"vertical_strategy": strategy, "horizontal_strategy": strategy}
            table = page.extract_table({**settings, "min_words_vertical": 2, "text_x_tolerance": 2})
            if table:
                tables.append([[cell or "" for cell in row] for row in table])
    yield from tables


def by_camelot(page_pdf: bytes) -> Iterator[Rows]:
    import camelot

    with closing(pdfium.PdfDocument(page_pdf)) as pdf:
        width, height = pdf[0].get_size()
    with tempfile.TemporaryDirectory() as folder, quiet_libraries():
        path = Path(folder, "table.pdf")
        path.write_bytes(page_pdf)
        area = f"0,{height},{width},0"
        tables = camelot.read_pdf(
            str(path), flavor="stream", table_areas=[area], suppress_stdout=True
        )
    for table in tables:
        yield [list(row) for row in table.data]


def by_docling(page_pdf: bytes) -> Iterator[Rows]:
    for table in convert_pdf(page_pdf, "layout").tables:
        yield as_rows(table_cells(table))
