"""Which reader a file's name calls for."""

import re
from pathlib import PurePath

_EXTENSIONS = {
    "archive": "zip",
    "delimited": "csv tsv",
    "html": "html htm xhtml",
    "mail": "eml msg tnef",
    "mailbox": "mbox",
    "markdown": "md markdown",
    "pdf": "pdf",
    "picture": "png jpg jpeg tif tiff heic heif",
    "pst": "pst ost",
    "seven_zip": "7z",
    "slides": "pptx ppt odp",
    "text": "txt text",
    "word": "docx docm doc rtf odt",
    "workbook": "xlsx xlsm xls xlsb ods",
    "xml": "xml",
}
_READERS = {f".{ext}": reader for reader, names in _EXTENSIONS.items() for ext in names.split()}
EMBEDDING = ("pdf", "slides", "word", "workbook")
CONTAINERS = ("archive", "mail", "mailbox", "pst", "seven_zip", *EMBEDDING)
XML_OPENING = 16_384  # bytes; the root element may follow a long comment
_INVOICE_ROOT = re.compile(
    rb"[<:]CrossIndustry(?:Invoice|Document)\b|ubl:schema:xsd:(?:Invoice|CreditNote)-2"
)
_WORKBOOK_ROOT = re.compile(rb"[<:]Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_WINMAIL = re.compile(r"(?i)winmail.*\.dat")


def is_readable_xml(opening: bytes) -> bool:
    return _has_root(_INVOICE_ROOT, opening) or is_workbook_xml(opening)


def is_workbook_xml(opening: bytes) -> bool:
    return _has_root(_WORKBOOK_ROOT, opening)


def _has_root(root: re.Pattern[bytes], opening: bytes) -> bool:
    return bool(root.search(opening[:XML_OPENING].replace(b"\0", b"")))


def no_reader(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix == ".xml":
        return "no reader for .xml files that are not invoices or workbooks"
    return f"no reader for {suffix} files" if suffix else "no reader for files with no extension"


def reader_for(name: str) -> str | None:
    path = PurePath(name)
    return "mail" if _WINMAIL.fullmatch(path.name) else _READERS.get(path.suffix.lower())
