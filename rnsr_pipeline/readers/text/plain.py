"""Plain text, kept as it is. A form feed starts a new page."""

import chardet

from rnsr_pipeline.model.content import (
    Content,
    PageContent,
    Typewritten,
)
from rnsr_pipeline.model.document import Unreadable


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


def read_text(data: bytes) -> Content:
    texts = decode(data).removesuffix("\f").split("\f")
    return Content([PageContent(n, "text", [Typewritten(t)]) for n, t in enumerate(texts, 1)])
