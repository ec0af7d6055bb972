"""An export: which relations or query, in which format, to which files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rnsr_query.errors import RnsrError
from rnsr_query.export import FORMATS
from rnsr_query.export.as_printed import printed_dataset, printed_tables
from rnsr_query.export.csv_text import ABOUT_SUFFIX, write_about, write_csv
from rnsr_query.export.dataset import Dataset
from rnsr_query.export.files import Writer, move_aside, require_free, write_files
from rnsr_query.export.frames import write_duckdb, write_parquet
from rnsr_query.export.grid_page import write_grid_page
from rnsr_query.export.grid_view import grid_view
from rnsr_query.export.grid_workbook import write_grid_workbook
from rnsr_query.export.reading import QUERY_NAME, query_dataset, relation_dataset, relation_name
from rnsr_query.export.xlsx import write_xlsx
from rnsr_query.format.grids import StoredGrid, stored_grids
from rnsr_query.format.lookups import manifest_entry
from rnsr_query.sql.safe import SafeSql

_ONE_TABLE_A_FILE = ("csv", "parquet")


@dataclass(frozen=True)
class Exported:
    files: list[Path]  # those that have the rows
    tables: list[str]
    notes: list[str]
    about_files: list[Path]  # beside each CSV file: its units, notes and sources


def export(
    safe: SafeSql,
    corpus: Path,
    output: Path,
    relations: Sequence[str],
    sql: str | None,
    kind: str | None,
    as_printed: bool,
    replace: bool,
) -> Exported:
    kind = _format(output, kind)
    read: Callable[[str], Dataset]
    if sql is None:
        names = _names(safe, relations, as_printed)
        read = partial(printed_dataset, safe.db) if as_printed else partial(relation_dataset, safe)
    elif relations or as_printed:
        raise RnsrError("a query is exported alone, and not as printed")
    else:
        names, read = [QUERY_NAME], lambda _: query_dataset(safe, sql)
    grids = {f"g_{name}": grid for name, grid in stored_grids(safe.db).items()}
    if kind in ("xlsx", "html") and len(names) == 1 and names[0] in grids:
        return _export_grid(safe, grids[names[0]], corpus, output, kind, replace)
    if kind == "html":
        raise RnsrError("only one grid at a time can be exported as a page, by its name g_NAME")
    files = _files(output, kind, names)
    require_free(files, replace, corpus)
    held = {path: [read(name) for name in inside] for path, inside in files.items()}
    notes = _notes([dataset for datasets in held.values() for dataset in datasets])
    digest = manifest_entry(safe.db, "digest")
    writers = {path: _writer(kind, datasets, digest) for path, datasets in held.items()}
    about_files = {
        path.with_suffix(ABOUT_SUFFIX): partial(write_about, datasets[0], digest=digest)
        for path, datasets in held.items()
        if kind == "csv"
    }
    for path in about_files:
        # Its CSV file has been removed to make way for this one, but a person may want it still.
        if path.is_file() and not replace and not path.samefile(corpus):
            notes.append(f"an earlier {path.name} is now {move_aside(path).name}")
    write_files(writers | about_files, replace, corpus)
    return Exported(list(files), names, notes, list(about_files))


def _export_grid(
    safe: SafeSql, grid: StoredGrid, corpus: Path, output: Path, kind: str, replace: bool
) -> Exported:
    require_free([output], replace, corpus)
    view, dataset = grid_view(safe.db, grid, corpus), relation_dataset(safe, f"g_{grid.name}")
    notes = list(dataset.notes)
    page, book = (
        partial(write_grid_page, safe.db, view, notes),
        partial(write_grid_workbook, view, dataset),
    )
    write_files({output: page if kind == "html" else book}, replace, corpus)
    return Exported([output], [dataset.name], notes, [])


def _format(output: Path, given: str | None) -> str:
    kind = given or output.suffix.lower()[1:] or "csv"
    if kind not in FORMATS:
        raise RnsrError(f"cannot export to {kind}; the formats are {', '.join(FORMATS)}")
    return kind


def _names(safe: SafeSql, given: Sequence[str], as_printed: bool) -> list[str]:
    if not given:
        tables = "SELECT table_name FROM source_tables ORDER BY rowid"
        families = [] if as_printed else manifest_entry(safe.db, "families")
        return [f["family"] for f in families] + [name for (name,) in safe.db.execute(tables)]
    if as_printed:
        return list(dict.fromkeys(t for name in given for t in printed_tables(safe.db, name)))
    return list(dict.fromkeys(relation_name(safe, name) for name in given))


def _files(output: Path, kind: str, names: list[str]) -> dict[Path, list[str]]:
    """For CSV and Parquet, `output` is a folder unless it has their suffix, or takes a query."""
    if kind not in _ONE_TABLE_A_FILE:
        return {output: names}
    if output.suffix.lower() != f".{kind}" and (names != [QUERY_NAME] or output.is_dir()):
        return {output / f"{name}.{kind}": [name] for name in names}
    if len(names) != 1:
        raise RnsrError(f"one {kind} file holds one table; name one, or give -o a folder")
    return {output: names}


def _writer(kind: str, datasets: list[Dataset], digest: str) -> Writer:
    if kind == "csv":
        return partial(write_csv, datasets[0])
    if kind == "parquet":
        return partial(write_parquet, datasets[0], digest=digest)
    return partial(write_xlsx if kind == "xlsx" else write_duckdb, datasets, digest=digest)


def _notes(datasets: list[Dataset]) -> list[str]:
    """Among several tables, each note says which it is about."""
    notes = (
        note if len(datasets) == 1 or note.startswith("t_") else f"{dataset.name}: {note}"
        for dataset in datasets
        for note in dataset.notes
    )
    return list(dict.fromkeys(notes))
