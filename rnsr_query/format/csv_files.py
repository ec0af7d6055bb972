"""CSV files that people open and save in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rnsr_query.errors import RnsrError
from rnsr_query.format.names import slug

_FORMULA = r"\s*[=+@-]|[\t\r]"


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{v}" if isinstance(v, str) and re.match(_FORMULA, v) else v for v in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")


def unguarded(text: str) -> str:
    return re.sub(f"^'(?={_FORMULA})", "", text)


def read_records(
    path: Path, required: dict[str, list[str]], optional: dict[str, list[str]] | None = None
) -> list[dict[str, str]]:
    """Rows by key, from under the first line that has one of the headings for each required key."""
    import chardet

    data = path.read_bytes()
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )["encoding"]
    if data.startswith(b"PK\x03\x04") or not encoding:
        raise RnsrError(f"{path} is not a CSV file; save it as one")
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    for separator in ",;\t|":
        rows = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        try:
            for header in rows:
                names = list(map(slug, header))
                places = {
                    key: names.index(found[0])
                    for key, headings in (required | (optional or {})).items()
                    if (found := [heading for heading in headings if heading in names])
                }
                if places.keys() >= required.keys():
                    return [
                        _record(row, places, len(header), separator, path)
                        for row in rows
                        if any(map(str.strip, row))
                    ]
        except csv.Error as error:
            raise RnsrError(f"{path}: {error}") from error
    raise RnsrError(
        f"{path} needs a heading line with: {', '.join(h[0] for h in required.values())}"
    )


def _record(
    row: list[str], places: dict[str, int], width: int, separator: str, path: Path
) -> dict[str, str]:
    if width == 1:  # a plain list, whose commas are its own
        row = [f"{separator} ".join(row)]
    if any(row[width:]) or row[-1].endswith("\n"):
        raise RnsrError(
            f"{path}: the row {row[0][:40]!r} has a stray {separator!r} or quotation mark"
        )
    return {
        key: unguarded(row[place]).strip() if place < len(row) else ""
        for key, place in places.items()
    }
