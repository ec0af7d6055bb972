"""Files and pasted pages within a PDF or an office file, which become child documents."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import PurePosixPath

from rnsr_pipeline.document import Member, Unreadable

SMALLEST_PICTURE = 240_000  # pixels; less is a logo or a signature
SMALLEST_PAGE = 600_000
LEAST_PAPER = 0.6  # of a picture; a photograph has less
_FILE = re.compile(r"\w+/embeddings/.+")
_PICTURE = re.compile(r"(?i)(?:\w+/media|Pictures)/.+\.(?:png|jpe?g|tiff?)")


def embedded_in(data: bytes, is_pdf: bool, passwords: Sequence[str]) -> Iterator[Member]:
    with suppress(Unreadable):  # reading the file itself will say why
        yield from _in_pdf(data, passwords) if is_pdf else _in_package(data)


def _in_pdf(data: bytes, passwords: Sequence[str]) -> Iterator[Member]:
    from pypdfium2 import PdfiumError

    from rnsr_pipeline.readers.pdf import open_pdf

    with closing(open_pdf(data, passwords)) as pdf:
        for attachment in map(pdf.get_attachment, range(pdf.count_attachments())):
            try:
                yield Member(attachment.get_name(), bytes(attachment.get_data()))
            except PdfiumError:
                yield Member(attachment.get_name(), error="cannot be unpacked")


def _in_package(data: bytes) -> Iterator[Member]:
    from rnsr_pipeline.readers.office_zip import open_package

    package = open_package(data)
    for part in package.namelist():
        if _FILE.fullmatch(part):
            yield Member(PurePosixPath(part).name, package.read(part))
        elif _PICTURE.fullmatch(part):
            yield from _if_printed(PurePosixPath(part).name, package.read(part))


def _if_printed(name: str, data: bytes) -> Iterator[Member]:
    """A pasted page is read, and a chart listed. Logos and photographs are neither."""
    from PIL import Image

    with suppress(OSError, Image.DecompressionBombError), Image.open(io.BytesIO(data)) as picture:
        short, long = sorted(picture.size)
        if short * long < SMALLEST_PICTURE:
            return
        picture.thumbnail((200, 200))
        counts = picture.convert("L").histogram()
        if sum(counts[200:]) < LEAST_PAPER * sum(counts):
            return
        if short * long >= SMALLEST_PAGE and 1.25 < long / short < 1.45:
            yield Member(name, data)
        else:
            yield Member(name, skipped="a picture within a document, which may have text in it")
