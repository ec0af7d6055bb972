"""Open the ZIP package of a Word, Excel or PowerPoint file."""

import io
import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.document import Unreadable

MOST_BYTES = 2 << 30
_OLE = b"\xd0\xcf\x11\xe0"
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def open_package(data: bytes) -> zipfile.ZipFile:
    if data.startswith(_OLE):
        raise Unreadable("protected by a password, or in an older format than its extension says")
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable("damaged, or not in the format that its extension says") from error
    if sum(part.file_size for part in package.infolist()) > MOST_BYTES:
        raise Unreadable("it expands to more than the limit of 2 GiB")
    return package


def read_xml(package: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(package.read(name), _PARSER)
