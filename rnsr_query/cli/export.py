"""Tables and families to CSV, XLSX, Parquet or DuckDB. Text stays text."""

import shutil
import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rnsr_query.errors import RnsrError, require_extra
from rnsr_query.format.csv_files import csv_bytes
from rnsr_query.format.names import quoted, unique_names

if TYPE_CHECKING:
    from rnsr_query.api import Corpus

FORMATS = ("csv", "xlsx", "parquet", "duckdb")


def export(
    corpus: "Corpus", names: list[str], output: Path, kind: str, replace: bool
) -> list[Path]:
    """CSV and Parquet hold one table a file, so `output` is a folder unless it has their suffix."""
    is_folder = kind in ("csv", "parquet") and output.suffix.lower() != f".{kind}"
    if kind in ("csv", "parquet") and not is_folder and len(names) != 1:
        raise RnsrError(f"one {kind} file holds one table; name one, or give -o a folder")
    files = {output / f"{n}.{kind}": [n] for n in names} if is_folder else {output: names}
    for path in files:
        if path.exists() and (not replace or path.samefile(corpus.path)):
            raise RnsrError(
                f"{path} exists; choose another -o" + ", or add --replace" * (not replace)
            )
    folder = output if is_folder else output.parent
    folder.mkdir(parents=True, exist_ok=True)
    write = {"csv": _csv, "xlsx": _xlsx, "parquet": _parquet, "duckdb": _duckdb}[kind]
    with tempfile.TemporaryDirectory(".rnsr-draft", ".", folder) as drafts:
        for path, held in files.items():
            write(corpus, held, Path(drafts, path.name))
        for path in files:
            Path(drafts, path.name).chmod(0o600)
            shutil.move(Path(drafts, path.name), path)
    return list(files)


def _csv(corpus: "Corpus", names: list[str], path: Path) -> None:
    result = corpus.sql(f"SELECT * FROM {quoted(names[0])}")
    path.write_bytes(csv_bytes([result.columns, *result.rows]))


def _parquet(corpus: "Corpus", names: list[str], path: Path) -> None:
    corpus.frame(names[0]).write_parquet(path)


def _duckdb(corpus: "Corpus", names: list[str], path: Path) -> None:
    require_extra("frames", "duckdb")
    import duckdb

    part = path.with_name("part.tmp")
    with duckdb.connect(path) as db:
        for name in names:
            _parquet(corpus, [name], part)
            db.execute(f"CREATE TABLE {quoted(name)} AS FROM read_parquet(?)", [str(part)])


def _xlsx(corpus: "Corpus", names: list[str], path: Path) -> None:
    import xlsxwriter

    options = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd",
    }
    # A sheet's name has at most 31 characters, so the first sheet says which table each holds.
    titles = unique_names(name if len(name) < 28 else f"{name[:22]}{name[-4:]}" for name in names)
    with xlsxwriter.Workbook(path, options) as book:
        if titles != names:
            _sheet(book, "sheets", [("sheet", "table"), *zip(titles, names, strict=True)])
        for title, name in zip(titles, names, strict=True):
            _sheet(book, title, _dated_rows(corpus, name))


def _dated_rows(corpus: "Corpus", name: str) -> list[Sequence[Any]]:
    result = corpus.sql(f"SELECT * FROM {quoted(name)}")
    typed = "SELECT name FROM table_columns WHERE table_name = ? AND type = 'date'"
    dates = {result.columns.index(column) for (column,) in corpus.sql(typed, [name]).rows}
    rows = (
        [date.fromisoformat(v) if v and n in dates else v for n, v in enumerate(row)]
        for row in result.rows
    )
    return [result.columns, *rows]


def _sheet(book: Any, title: str, rows: list[Sequence[Any]]) -> None:
    sheet = book.add_worksheet(title)
    sheet.add_write_handler(str, type(sheet).write_string)  # else "{=...}" is an array formula
    for number, row in enumerate(rows):
        if sheet.write_row(number, 0, row):
            raise RnsrError(
                f"row {number} of {title} does not fit in a worksheet; export to Parquet"
            )
