"""The grids that rnsr.toml names, which are filled after each ingest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from rnsr_query.errors import RnsrError
from rnsr_query.extract.grids.report import GridReport
from rnsr_query.extract.grids.run import extract
from rnsr_query.format.connect import connect
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.settings import Settings, config_path
from rnsr_query.sql.safe import SafeSql


class GridSpec(Struct, forbid_unknown_fields=True):
    """A `[corpora.NAME.grids.NAME]` table. Only its own `model` is consent to send documents."""

    columns: str | dict[str, Any]
    examples: str = ""
    where: str = ""
    model: str = ""


def fill_configured(corpus: Path, name: str, given: Any, settings: Settings) -> GridReport:
    """Its paths are relative to rnsr.toml."""
    try:
        spec = msgspec.convert(given, GridSpec)
    except msgspec.ValidationError as error:
        raise RnsrError(f"{config_path()}: {error}") from error
    folder = config_path().absolute().parent
    columns = folder / spec.columns if isinstance(spec.columns, str) else spec.columns
    safe = SafeSql(connect(corpus))
    try:
        return extract(
            safe,
            WorkingLayer(safe, corpus),
            name,
            columns,
            examples=spec.examples and folder / spec.examples,
            where=spec.where,
            settings=replace(settings, sub_model=spec.model) if spec.model else None,
        )
    finally:
        safe.close()
