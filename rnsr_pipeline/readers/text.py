"""Plain text, kept as it is. A form feed starts a new page."""

from charset_normalizer import from_bytes

from rnsr_pipeline.document import Document, Page, Unreadable


def decode(data: bytes) -> str:
    match = from_bytes(data).best()
    if match is None:
        raise Unreadable("not text in any known encoding")
    text = str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "\ufffd")  # SQLite's string functions stop at a NUL


def read_text(data: bytes) -> Document:
    pages = decode(data).removesuffix("\f").split("\f")
    return Document([Page(number, text, "text") for number, text in enumerate(pages, 1)])
