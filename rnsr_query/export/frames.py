"""Polars frames, and the Parquet and DuckDB files that are written through them."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rnsr_query.errors import require_extra
from rnsr_query.export.dataset import Dataset, as_text
from rnsr_query.format.names import literal, quoted

if TYPE_CHECKING:
    import polars

METADATA_KEY = "rnsr"


def frame_of(dataset: Dataset) -> "polars.DataFrame":
    """A column that has both text and numbers becomes text."""
    require_extra("frames", "polars")
    import polars

    types: dict[str, Any] = {
        "text": polars.String,
        "mixed": polars.String,
        "integer": polars.Int64,
        "number": polars.Float64,
        "date": polars.Date,
        "boolean": polars.Boolean,
        "bytes": polars.Binary,
    }
    series = []
    for place, column in enumerate(dataset.columns):
        values = [row[place] for row in dataset.rows]
        values = list(map(as_text, values)) if column.type == "mixed" else values
        series.append(polars.Series(column.name, values, types[column.type]))
    return polars.DataFrame(series)


def write_parquet(dataset: Dataset, path: Path, digest: str) -> None:
    frame_of(dataset).write_parquet(
        path, metadata={METADATA_KEY: json.dumps(dataset.about(digest))}
    )


def write_duckdb(datasets: list[Dataset], path: Path, digest: str) -> None:
    require_extra("frames", "duckdb")
    import duckdb

    part = path.with_name("part.tmp")
    with duckdb.connect(path) as db:
        for dataset in datasets:
            frame_of(dataset).write_parquet(part)
            table = quoted(dataset.name)
            db.execute(f"CREATE TABLE {table} AS FROM read_parquet(?)", [str(part)])
            db.execute(f"COMMENT ON TABLE {table} IS {literal(json.dumps(dataset.about(digest)))}")
