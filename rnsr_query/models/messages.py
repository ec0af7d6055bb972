"""What is sent to a model, and how many tokens it can be."""

import base64
import hashlib
import io
import json
import re
from typing import Any

BYTES_A_TOKEN = 2  # prose has about four; tables of figures come near two
PICTURE_TOKENS = 3_000
LARGEST_PNG = 1_000_000  # bytes; print on clean paper is smaller, and a photograph is larger
LARGEST_PICTURE = 3_600_000  # bytes; in base64 that is under 5 MB, the lowest common limit
JPEG_QUALITIES = (90, 75, 50, 25)  # the first that fits is used
# Tokenizers split text at least this finely before they look anything up: into words, short
# groups of digits and runs of signs. A sign may join the word after it.
_UNSPACED = r"[\u0e00-\u0eff\u3040-\u9fff]{1,6}"  # Thai, Lao, Japanese and Chinese
_SIGN = r"(?:[^\w\s]|_)"
_WORD = r"[^\W\d_][^\s\d!-@\[-`{-~\u3000-\u9fff]*"  # with its combining marks
_PIECE = re.compile(rf"{_UNSPACED}|{_SIGN}?{_WORD}|\d{{1,4}}|{_SIGN}+")


def request_hash(messages: list[Any]) -> str:
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:24]


def picture_message(text: str, picture: Any) -> dict[str, Any]:
    """`picture` is a Pillow image. It goes as PNG if that is small, and otherwise as JPEG."""
    kind, data = "png", encoded(picture, "PNG")
    if len(data) > LARGEST_PNG:
        for quality in JPEG_QUALITIES:
            kind, data = "jpeg", encoded(picture.convert("RGB"), "JPEG", quality=quality)
            if len(data) <= LARGEST_PICTURE:
                break
    url = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": "user", "content": parts}


def encoded(picture: Any, kind: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def tokens_in(content: Any) -> int:
    """A generous estimate, for a text or for messages."""
    if isinstance(content, str):
        return -(-len(content.encode(errors="replace")) // BYTES_A_TOKEN)
    if isinstance(content, dict):
        return PICTURE_TOKENS if "image_url" in content else tokens_in(list(content.values()))
    return sum(map(tokens_in, content)) if isinstance(content, list) else 0


def fewest_tokens(messages: list[Any]) -> int:
    """A low estimate, of their text alone."""
    texts = (message["content"] for message in messages)
    return sum(len(_PIECE.findall(text)) for text in texts if isinstance(text, str))
