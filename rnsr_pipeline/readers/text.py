"""Plain text, kept as it is. A form feed starts a new page."""

import chardet

from rnsr_pipeline.document import Document, Page, Unreadable
from rnsr_pipeline.readers.typed_tables import typed_grids


def decode(data: bytes) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(
        data, encoding_era=era, max_bytes=len(data) or 1, prefer_superset=True
    )["encoding"]
    try:
        text = data.decode(encoding or "")
    except (LookupError, UnicodeDecodeError) as error:
        raise Unreadable("not text in any known encoding") from error
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "\ufffd")  # SQLite's string functions stop at a NUL


def read_text(data: bytes) -> Document:
    texts = decode(data).removesuffix("\f").split("\f")
    pages = [Page(number, text, "text") for number, text in enumerate(texts, 1)]
    return Document(pages, [grid for page in pages for grid in typed_grids(page)])
