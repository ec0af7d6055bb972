"""A picture of a table on its pages, as the finder saw it."""

from contextlib import closing
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from rnsr_pipeline.document import Box, Region, Unreadable
from rnsr_pipeline.job import Job
from rnsr_pipeline.readers.pdf import open_pdf
from rnsr_pipeline.sources.walk import SourceFile
from rnsr_pipeline.steps import CHECKED, REEXTRACTED
from rnsr_pipeline.store import Store
from rnsr_pipeline.tables.model import Table
from rnsr_query.corpus.connect import connect
from rnsr_query.corpus.reading import read_manifest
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
    query = "SELECT source, path, sha256 FROM source_tables JOIN documents USING (doc_id)"
    with closing(connect(corpus)) as db:
        source, path, sha256 = db.execute(f"{query} WHERE table_name = ?", (name,)).fetchone()
        folder = Path(read_manifest(db)["sources"][source])
    if not path.lower().endswith(".pdf"):
        raise RnsrError(f"{path} is not a PDF, so there is no page to draw")
    location = next(
        (p / path for p in (folder, *folder.parents) if (p / path).exists()), folder / path
    )
    file = SourceFile(str(location), path, source, sha256=sha256, reader="pdf")
    settings = load_settings()
    job, index = Job(file, settings, Store(settings.cache)), int(name.rpartition("_")[2]) - 1
    try:
        with closing(open_pdf(file.read_bytes(), settings.passwords)) as pdf:
            retried = job.run(REEXTRACTED) if job.is_done(REEXTRACTED) else {}
            table = retried.get(index) or job.run(CHECKED)[index]
            if table.grid.regions[0].box is None:
                raise RnsrError(f"{name} was read without positions, so it cannot be drawn")
            parts = [draw_region(pdf, table, region) for region in table.grid.regions[:MOST_PAGES]]
    except Unreadable as error:
        raise RnsrError(f"{location} is not as it was when ingested: {error}") from error
    sheet = Image.new("RGB", (max(p.width for p in parts), sum(p.height for p in parts)), "white")
    for number, part in enumerate(parts):
        sheet.paste(part, (0, sum(p.height for p in parts[:number])))
    sheet.save(target)


def draw_region(pdf: Any, table: Table, region: Region) -> Image.Image:
    """Headers are blue, items green, totals orange, and a total that failed red.

    A cell that a passed check covers is filled in.
    """
    assert region.box
    picture: Image.Image = pdf[region.page - 1].render(scale=SCALE).to_pil().convert("RGB")
    pen = ImageDraw.Draw(picture, "RGBA")
    covered, failed = table.covered(), {check.target for check in table.failures}
    for cell in table.grid.cells:
        if cell.page == region.page and cell.box:
            place = cell.row, cell.col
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
