"""A picture of a table on its pages, as the finder saw it."""

from contextlib import closing
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from rnsr_pipeline.model.document import Box, Region, Unreadable
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.publish.build_state import last_plan
from rnsr_pipeline.readers.pdf.read import open_pdf
from rnsr_pipeline.review.decide import TableUnderReview
from rnsr_query.errors import RnsrError
from rnsr_query.settings import load_settings

SCALE = 2.0
CONTEXT = 45  # points of the page that are shown around the table
MOST_PAGES = 8
_COLOURS = {"header": (40, 90, 220), "section": (130, 130, 130), "item": (0, 150, 70)}
_NOT_AN_ITEM, _FAILED = (235, 140, 0), (230, 0, 0)


def draw_table(corpus: Path, name: str, target: Path) -> None:
    """Cells' boxes are not in the corpus, so they come from the store or from the source file."""
    if target.suffix.lower() != ".png":
        raise RnsrError("the picture's name must end in .png")
    subject = TableUnderReview(last_plan(corpus, load_settings(), to_look_at=True), name)
    job, table = subject.job, subject.table
    if job.file.reader != "pdf" or table.grid.regions[0].box is None:
        raise RnsrError(f"{name} was not read from a PDF's word positions, so it cannot be drawn")
    try:
        with closing(open_pdf(job.file.read_bytes(), job.settings.passwords)) as pdf:
            parts = [draw_region(pdf, table, region) for region in table.grid.regions[:MOST_PAGES]]
    except Unreadable as error:
        raise RnsrError(f"{job.file.path} is not as it was when ingested: {error}") from error
    sheet = Image.new("RGB", (max(p.width for p in parts), sum(p.height for p in parts)), "white")
    for number, part in enumerate(parts):
        sheet.paste(part, (0, sum(p.height for p in parts[:number])))
    sheet.save(target)


def draw_region(pdf: Any, table: Table, region: Region, only_failed: bool = False) -> Image.Image:
    """Headers are blue, items green, totals orange, and a total that failed red.

    A cell that a passed check covers is filled in.
    """
    assert region.box
    picture: Image.Image = pdf[region.page - 1].render(scale=SCALE).to_pil().convert("RGB")
    pen = ImageDraw.Draw(picture, "RGBA")
    covered, failed = table.covered(), {check.target for check in table.failures}
    for cell in table.grid.cells:
        place = cell.row, cell.col
        if cell.page == region.page and cell.box and (place in failed or not only_failed):
            colour = _COLOURS.get(table.rows[cell.row].kind, _NOT_AN_ITEM)
            colour = _FAILED if place in failed else colour
            fill = (*colour, 50) if place in covered or place in failed else None
            pen.rectangle(_pixels(cell.box, 1), fill, colour)
    x0, y0, x1, y1 = _pixels(region.box, CONTEXT)
    shown = picture.crop((max(0, x0), max(0, y0), min(picture.width, x1), min(picture.height, y1)))
    return shown.rotate(90 * region.turns, expand=True)


def _pixels(box: Box, margin: float) -> Box:
    x0, y0, x1, y1 = box
    return (
        SCALE * (x0 - margin),
        SCALE * (y0 - margin),
        SCALE * (x1 + margin),
        SCALE * (y1 + margin),
    )
