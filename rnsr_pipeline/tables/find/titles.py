"""A table's title: its caption, or else the nearest heading or sentence that introduces it."""

import re

from rnsr_pipeline.model.document import LONGEST_TITLE
from rnsr_pipeline.model.geometry import Line
from rnsr_query.values.scales import is_scale_note
from rnsr_query.values.vocabulary import any_word

CAPTION = re.compile(
    f"(?i:{any_word('caption')})"
    r":? [A-Z]{0,3}[-.]?(?:\d|[IVX]+\b|[A-Z]\b)"
)
NOTE = re.compile(f"(?i:{any_word('table_note')}) ?:")
_FIELD = re.compile(r"^[^:]{2,25}: .{1,60}$|: +\S*\d")


def title_above(lines: list[Line]) -> str:
    lines = [
        line
        for line in lines
        if re.search(r"\w{3}", line.text) and line.text.lower() != "table of contents"
    ]
    for index in reversed(range(len(lines))):
        if CAPTION.match(lines[index].text) and len(lines) - index <= 4:
            return _joined(lines[index : index + 2])
    lines = [line for line in lines if not _is_aside(line.text)]
    if lines and _FIELD.search(lines[-1].text):  # a letterhead; its heading is further up
        lines = [line for line in lines if line.phrases[0].bold and not _FIELD.search(line.text)]
    if not lines:
        return ""
    start = len(lines) - 1
    while start and _runs_on(lines[start - 1], lines[start]):
        start -= 1
    paragraph = _joined(lines[start:], limit=None)
    if lines[-1].phrases[0].bold or not paragraph.endswith((":", ".")):
        return paragraph[-LONGEST_TITLE:]
    sentence = re.split(r"(?<=[a-z)]\.) (?=[A-Z])", paragraph)[-1]
    heading = lines[start - 1] if start and lines[start - 1].phrases[0].bold else None
    return (f"{heading.text.rstrip(':')}: {sentence}" if heading else sentence)[:LONGEST_TITLE]


def _runs_on(upper: Line, lower: Line) -> bool:
    same_style = upper.phrases[0].bold == lower.phrases[0].bold and len(upper.phrases) == 1
    return same_style and 0 < lower.base - upper.base < 1.6 * lower.size


def _joined(lines: list[Line], limit: int | None = LONGEST_TITLE) -> str:
    return " ".join(" ".join(line.text for line in lines).split())[:limit]


def _is_aside(text: str) -> bool:
    return text[0] + text[-1] == "()" or is_scale_note(text)
