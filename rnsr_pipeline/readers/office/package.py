"""Open the ZIP package of a Word, Excel or PowerPoint file."""

import io
import re
import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.model.document import Unreadable

MOST_BYTES = 2 << 30
_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|tiff?|gif|[ew]mf|bmp|mp4)$")
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def open_package(data: bytes) -> zipfile.ZipFile:
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable("damaged, or not in the format that its extension says") from error
    if sum(part.file_size for part in package.infolist()) > MOST_BYTES:
        raise Unreadable("it expands to more than the limit of 2 GiB")
    return package


def rewritten(
    package: zipfile.ZipFile, parts: dict[str, bytes], keep_pictures: bool = False
) -> bytes:
    """The package with some parts replaced."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in package.namelist():
            is_emptied = _PICTURE.search(name) and not keep_pictures
            copy.writestr(name, parts.get(name) or (b"?" if is_emptied else package.read(name)))
    return buffer.getvalue()


def read_xml(package: zipfile.ZipFile, name: str) -> Any:
    try:
        return etree.fromstring(package.read(name), _PARSER)
    except (KeyError, etree.XMLSyntaxError, zipfile.BadZipFile) as error:
        raise Unreadable(f"damaged: its part {name} cannot be read") from error
