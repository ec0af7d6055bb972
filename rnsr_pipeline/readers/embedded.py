"""Files and pasted pages within a PDF or an office file, which become child documents."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import PurePosixPath
from typing import Any

from rnsr_pipeline.model.document import Member, Unreadable

SMALLEST_PICTURE = 240_000  # pixels; less is a logo or a signature
SMALLEST_PAGE = 600_000
LEAST_PAPER = 0.6  # of a picture; a photograph has less
_FILE = re.compile(r"\w+/embeddings/.+")
_PICTURE = re.compile(r"(?i)(?:\w+/media|Pictures)/.+\.(?:png|jpe?g|tiff?)")
_OPEN_OBJECT = re.compile(r"(Obj(?:ect)? ?\d+)(/content\.xml)?")
_OPEN_BODY = re.compile(rb"<office:body>\s*<office:(\w+)")  # a formula, which is read, has none
_OPEN_SUFFIXES = {b"spreadsheet": "ods", b"text": "odt", b"presentation": "odp"}
_OBJECT = re.compile(r"(?:ObjectPool/_\d+|MBD[0-9A-F]{8})$")  # in a DOC, and in an XLS
# An OfficeArt record of a JPEG or PNG: its length, one or two ids and a tag, then the picture.
_BLIP = re.compile(rb"(?s)[\x1d\x1e]\xf0(.{4})(.{17}|.{33})(?=\x89PNG|\xff\xd8\xff)")
_RTF_PICTURE = re.compile(rb"\\(?:png|jpeg)blip(?:\\\w+-?\d* ?|\{[^{}]*\}|\s)*([0-9a-fA-F\s]+)\}")
_UNREAD_OBJECT = "an object embedded in an older office format; save the file in a newer one"


def embedded_in(data: bytes, is_pdf: bool, passwords: Sequence[str]) -> Iterator[Member]:
    with suppress(Unreadable):  # reading the file itself will say why
        if is_pdf:
            yield from _in_pdf(data, passwords)
        elif data.startswith(b"PK"):
            yield from _in_package(data)
        elif data.startswith(b"{\\rtf"):
            yield from _in_rtf(data)
        else:
            yield from _in_compound(data)


def _in_pdf(data: bytes, passwords: Sequence[str]) -> Iterator[Member]:
    from pypdfium2 import PdfiumError

    from rnsr_pipeline.readers.pdf.read import open_pdf

    with closing(open_pdf(data, passwords)) as pdf:
        for attachment in map(pdf.get_attachment, range(pdf.count_attachments())):
            try:
                yield Member(attachment.get_name(), bytes(attachment.get_data()))
            except PdfiumError:
                yield Member(attachment.get_name(), error="cannot be unpacked")


def _in_package(data: bytes) -> Iterator[Member]:
    from rnsr_pipeline.readers.office.package import open_package

    package = open_package(data)
    for part in package.namelist():
        if _FILE.fullmatch(part):
            yield Member(PurePosixPath(part).name, package.read(part))
        elif _PICTURE.fullmatch(part):
            yield from _if_printed(PurePosixPath(part).name, package.read(part))
        elif found := _OPEN_OBJECT.fullmatch(part):
            yield from _open_object(package, found[1], is_native=bool(found[2]))


def _open_object(package: Any, name: str, is_native: bool) -> Iterator[Member]:
    """An object in an OpenDocument file: a folder of parts, or another program's data."""
    body = _OPEN_BODY.search(package.read(f"{name}/content.xml")) if is_native else None
    if body and (suffix := _OPEN_SUFFIXES.get(body[1])):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for part in package.namelist():
                if part.startswith(f"{name}/") and not part.endswith("/"):
                    copy.writestr(
                        zipfile.ZipInfo(part.removeprefix(f"{name}/")), package.read(part)
                    )
            copy.writestr(
                zipfile.ZipInfo("mimetype"), b"application/vnd.oasis.opendocument." + body[1]
            )
            copy.writestr(zipfile.ZipInfo("META-INF/manifest.xml"), b"<manifest/>")
        yield Member(f"{name}.{suffix}", buffer.getvalue())
    elif not is_native or (body and b"<office:spreadsheet" not in package.read("content.xml")):
        yield Member(name, skipped="a chart or other object that is embedded in the file")


def _in_compound(data: bytes) -> Iterator[Member]:
    from rnsr_pipeline.readers.office.ole import open_compound, read_stream
    from rnsr_pipeline.readers.office.ppt import count_embedded_objects
    from rnsr_pipeline.readers.sheets.xls_records import drawings_in

    compound = open_compound(data)
    objects = [path for path in compound.listdir(False, True) if _OBJECT.match("/".join(path))]
    count = len(objects)
    if compound.exists("PowerPoint Document"):
        count += count_embedded_objects(compound)
    yield from [Member("object", skipped=_UNREAD_OBJECT)] * count
    for name in filter(compound.exists, ("WordDocument", "Data", "Pictures", "Workbook")):
        stream = read_stream(compound, name)
        stream = drawings_in(stream) if name == "Workbook" else stream
        for blip in _BLIP.finditer(stream):
            end = blip.start(2) + int.from_bytes(blip[1], "little")
            yield from _if_printed("picture.png", stream[blip.end() : end])


def _in_rtf(data: bytes) -> Iterator[Member]:
    yield from [Member("object", skipped=_UNREAD_OBJECT)] * data.count(b"\\objemb")
    for digits in dict.fromkeys(_RTF_PICTURE.findall(data)):
        with suppress(ValueError):
            yield from _if_printed("picture.png", bytes.fromhex(b"".join(digits.split()).decode()))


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
