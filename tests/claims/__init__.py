"""Labelled answers, and the documents that they are about."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
_FIGURE = "(SELECT value FROM facts WHERE row_label = '\\1' AND column_heading = '\\2')"


class Case(NamedTuple):
    is_right: bool
    answer: str
    quotes: list[dict[str, str]]
    sql: str | None
    question: str


def cases_in(path: Path) -> Iterator[Case]:
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        label, question, answer, *evidence = (part.strip() for part in line.split("¦"))
        statements = [each for each in evidence if each.startswith(("SELECT", "WITH"))]
        quotes = [
            dict(zip(("doc", "text"), each.split(": ", 1), strict=True))
            for each in evidence
            if each not in statements
        ]
        sql = re.sub(r"\{(.+?) (\d{4})\}", _FIGURE, statements[0]) if statements else None
        yield Case(label == "right", answer.replace("\\n", "\n"), quotes, sql, question)
