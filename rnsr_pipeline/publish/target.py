"""What to read and where to publish it: paths on the command line, or a corpus of rnsr.toml."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from rnsr_query.errors import RnsrError
from rnsr_query.format.published import NAME, published_path
from rnsr_query.settings import Settings, config_path

Share = Annotated[float, Meta(ge=0, le=1)]


class GateSpec(Struct, forbid_unknown_fields=True):
    max_unread_share: Share | None = None
    max_untrusted_share: Share | None = None
    max_fall_share: Share | None = None


class CorpusSpec(Struct, forbid_unknown_fields=True):
    """A `[corpora.NAME]` table."""

    paths: Annotated[list[str], Meta(min_length=1)]
    include: list[str] | None = None
    exclude: list[str] | None = None
    schedule: str = ""
    timezone: str = "UTC"
    watch: bool = True
    watch_seconds: Annotated[int, Meta(ge=1)] = 30
    settle_seconds: Annotated[float, Meta(ge=0)] = 60
    gate: GateSpec = msgspec.field(default_factory=GateSpec)
    expectations: list[dict[str, Any]] = []
    grids: dict[str, Any] = {}


@dataclass(frozen=True)
class Target:
    paths: list[Path]
    output: Path
    settings: Settings
    name: str = ""
    spec: CorpusSpec | None = None  # a configured corpus has a gate, and keeps earlier versions

    @property
    def own_files(self) -> list[Path]:
        """They are not read, should they be inside the input."""
        journal = Path(f"{self.output}-journal")
        return [self.output, journal, self.settings.cache, self.settings.data, config_path()]


def configured(name: str, settings: Settings) -> Target:
    """Its paths are relative to rnsr.toml."""
    if name not in settings.corpora:
        raise RnsrError(f"{config_path()} has no [corpora.{name}]")
    if not re.fullmatch(NAME, name):
        raise RnsrError(f"a corpus's name is letters, digits, - and _, not {name!r}")
    try:
        spec = msgspec.convert(settings.corpora[name], CorpusSpec)
    except msgspec.ValidationError as error:
        raise RnsrError(f"{config_path()}: [corpora.{name}]: {error}") from error
    paths = [config_path().absolute().parent / Path(path).expanduser() for path in spec.paths]
    if spec.include and settings.include:
        raise RnsrError(f"[corpora.{name}] has its own include, so it cannot be given another")
    include, exclude = spec.include or settings.include, [*settings.exclude, *(spec.exclude or ())]
    settings = replace(settings, include=include, exclude=exclude)
    return Target(paths, published_path(name, settings), settings, name, spec)
