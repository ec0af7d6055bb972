"""A table's title: its caption, or else the nearest heading or sentence that introduces it."""

import re

from rnsr_pipeline.layout.geometry import Line

LONGEST_TITLE = 200
CAPTION = re.compile(
    r"(?i:table|tabelle|tableau|tabla|tabella|tabel|exhibit|figure|schedule)"
    r" [A-Z]{0,3}[-.]?(?:\d|[IVX]+\b|[A-Z]\b)"
)
NOTE = re.compile(r"(?i:sources?|notes?|quelle|abbreviations?) ?:")
_FIELD = re.compile(r"^[^:]{2,25}: .{1,60}$|: +\S*\d")
_ASIDE = re.compile(r"\(.*\)|(?i:(?:amounts |dollars |\$ )?in (?:thousands|millions|billions).*)")


def title_above(lines: list[Line]) -> str:
    lines = [
        line
        for line in lines
        if re.search(r"\w{3}", line.text) and line.text.lower() != "table of contents"
    ]
    for index in reversed(range(len(lines))):
        if CAPTION.match(lines[index].text) and len(lines) - index <= 4:
            return _joined(lines[index : index + 2])
    lines = [line for line in lines if not _ASIDE.fullmatch(line.text)]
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
