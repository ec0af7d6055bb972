"""A scanned page as a picture."""

from contextlib import closing

from PIL import Image

from rnsr_pipeline.readers.pdf.read import open_pdf
from rnsr_pipeline.readers.scans.picture import frame

DOTS_AN_INCH = 150  # what a picture file is taken to have
LONGEST_SIDE = 2400  # pixels
INK_CONTRAST, LEAST_INK = 60, 60  # grey levels from the paper, and pixels


def render(
    data: bytes, reader: str, number: int, passwords: list[str], dpi: int = DOTS_AN_INCH
) -> tuple[Image.Image, float]:
    """The picture, and its pixels to a point."""
    if reader != "pdf":
        return frame(data, number, LONGEST_SIDE), DOTS_AN_INCH / 72
    with closing(open_pdf(data, passwords)) as pdf:
        page = pdf[number - 1]
        scale = min(dpi / 72, LONGEST_SIDE / max(page.get_size()))
        return page.render(scale=scale).to_pil().convert("RGB"), scale


def is_blank(picture: Image.Image) -> bool:
    counts = picture.convert("L").histogram()
    paper = counts.index(max(counts))
    return sum(n for grey, n in enumerate(counts) if abs(grey - paper) > INK_CONTRAST) < LEAST_INK
