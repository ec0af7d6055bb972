"""Settings come from flags, then RNSR_* variables, then rnsr.toml in the working directory."""

import os
import tomllib
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin

from rnsr_query.errors import RnsrError

PARSERS = ("auto", "fast", "docling")
DOCLING_MODELS = ("layout", "granite")
SANDBOXES = ("auto", "cpython", "monty")


_FROM_TEXT: dict[type, Any] = {
    list: lambda text: text.split(","),
    bool: lambda text: text.lower() not in ("0", "false", "no", "off"),
}


@dataclass(frozen=True)
class Settings:
    cache_dir: str = ""
    data_dir: str = ""
    versions_kept: int = 3
    workers: int = 0
    dask_scheduler: str = ""
    parser: str = "auto"
    docling_model: str = "layout"
    ocr: bool = True
    force_ocr: bool = False
    passwords: list[str] = field(default_factory=list, repr=False)
    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    chunk_size: int = 1500
    chunk_overlap: int = 200
    file_seconds: float = 900.0
    vision_model: str = ""
    summary_model: str = ""
    ingest_dollars: float = 10.0
    ingest_tokens: int = 5_000_000
    root_model: str = ""
    sub_model: str = ""
    embed_model: str = ""
    model_seconds: float = 120.0
    reply_tokens: int = 8_000
    max_reply_tokens: int = 32_000
    reasoning_effort: str = ""
    check_prompt_tokens: bool = True
    max_turns: int = 20
    max_seconds: float = 600.0
    max_sub_calls: int = 300
    max_dollars: float = 2.0
    max_tokens: int = 1_000_000
    calls_at_once: int = 16
    cell_seconds: float = 30.0
    sandbox: str = "auto"
    prices: dict[str, Any] = field(default_factory=dict)
    families: dict[str, Any] = field(default_factory=dict)
    corpora: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, choices in (
            ("parser", PARSERS),
            ("sandbox", SANDBOXES),
            ("docling_model", DOCLING_MODELS),
        ):
            if getattr(self, name) not in choices:
                raise RnsrError(f"the setting {name} must be one of: {', '.join(choices)}")
        for setting in fields(self):
            value = getattr(self, setting.name)
            may_be_zero = setting.name in (
                "workers",
                "chunk_overlap",
                "versions_kept",
                "max_sub_calls",
            )
            if type(value) in (int, float) and not (value > 0 or (may_be_zero and value == 0)):
                raise RnsrError(f"the setting {setting.name} must be more than zero")
        if not all(
            isinstance(pattern, str) for pattern in self.include + self.exclude + self.passwords
        ):
            raise RnsrError("the settings include, exclude and passwords must be lists of texts")
        for model, price in self.prices.items():
            is_pair = isinstance(price, list) and len(price) == 2
            if not (is_pair and all(type(x) in (int, float) and x >= 0 for x in price)):
                raise RnsrError(f"prices.{model} must be dollars for a million tokens: [in, out]")
        if 2 * self.chunk_overlap >= self.chunk_size:
            raise RnsrError("the setting chunk_overlap must be less than half of chunk_size")

    @property
    def cache(self) -> Path:
        return _folder(self.cache_dir, "user_cache_path")

    @property
    def data(self) -> Path:
        """Where published corpora and what people typed are kept."""
        return _folder(self.data_dir, "user_data_path")


def _folder(given: str, default: str) -> Path:
    if given:
        return Path(given).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, default)("rnsr"))


def config_path() -> Path:
    return Path(os.environ.get("RNSR_CONFIG") or "rnsr.toml")


def load_settings(**flags: Any) -> Settings:
    """`flags` that are None were not given."""
    types: dict[str, Any] = {f.name: get_origin(f.type) or f.type for f in fields(Settings)}
    values = _read_file(config_path())
    for name, kind in types.items():
        if kind is not dict and (text := os.environ.get(f"RNSR_{name.upper()}")):
            try:
                values[name] = _FROM_TEXT.get(kind, kind)(text)
            except ValueError:
                raise RnsrError(f"RNSR_{name.upper()} must be a number, not {text!r}") from None
    for variable in os.environ:
        name = variable.removeprefix("RNSR_").lower()
        if variable.startswith("RNSR_") and name not in types and get_close_matches(name, types, 1):
            values[name] = None  # a misspelt cap must not be passed over
    values.update({name: value for name, value in flags.items() if value is not None})
    for name, value in values.items():
        if name not in types:
            hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, types, 1))
            raise RnsrError(f"there is no setting called {name}{hint}")
        if not isinstance(value, get_args(int | float) if types[name] is float else types[name]):
            raise RnsrError(f"the setting {name} must be of type {types[name].__name__}")
    return Settings(**values)


def _read_file(path: Path) -> dict[str, Any]:
    if not path.is_file() and not os.environ.get("RNSR_CONFIG"):
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise RnsrError(f"cannot read {path}: {error}") from error
