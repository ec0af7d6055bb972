"""Check the set-up."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from rnsr_query.errors import PromptTooLong, RnsrError
from rnsr_query.format.files import private_folder
from rnsr_query.models.gateway import Gateway, gateway_for
from rnsr_query.sandbox.base import Tools
from rnsr_query.sandbox.choose import open_sandbox
from rnsr_query.settings import Settings, config_path, load_settings

OLDEST_SQLITE = (3, 38)
PROBE_TOKENS = 6_000  # the instructions, a large manifest and a few turns; an 8k window holds it
_FILLER = ("the", "cat", "sat", "on", "a", "red", "mat")  # a token each, in any tokenizer
_REQUEST = "Reply with: ok"


def examine() -> Iterator[tuple[str, bool, str]]:
    """Each check's name, whether it passed, and what it found."""
    try:
        settings = load_settings()
    except RnsrError as error:
        yield "settings", False, str(error)
        return
    yield (
        "settings",
        True,
        str(config_path()) if config_path().is_file() else "no rnsr.toml; the defaults",
    )
    checks: dict[str, Callable[[], str]] = {
        "sqlite": _sqlite,
        "cache_dir": partial(_writable, settings.cache),
        "data_dir": partial(_writable, settings.data),
        "sandbox": partial(_sandbox, settings),
        **{
            f"{role}_model": partial(_model, settings, role)
            for role in ("root", "sub", "embed", "vision", "summary")
        },
        **{f"corpus {name}": partial(_drives, spec) for name, spec in settings.corpora.items()},
    }
    for name, check in checks.items():
        try:
            yield name, True, check()
        except (RnsrError, OSError, sqlite3.Error) as error:
            yield name, False, str(error)


def _sqlite() -> str:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise RnsrError(
            f"{sqlite3.sqlite_version} is older than 3.38; use a Python with a later one"
        )
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(text)")
    return f"{sqlite3.sqlite_version}, with FTS5"


def _writable(folder: Path) -> str:
    with tempfile.TemporaryFile(dir=private_folder(folder)):
        return str(folder)


def _sandbox(settings: Settings) -> str:
    tools: Tools = dict.fromkeys(("doc_ids", "manifest"), lambda: {"value": [], "notes": []})
    with closing(open_sandbox(tools, settings.sandbox)) as sandbox:
        if sandbox.run("print(6 * 7)", 10).output != "42\n":
            raise RnsrError("it does not run a cell")
        return type(sandbox).__name__.removesuffix("Sandbox").lower()


def _model(settings: Settings, role: str) -> str:
    if not (model := getattr(settings, f"{role}_model")):
        return "not set"
    with closing(gateway_for(settings)) as gateway:
        gateway.deadline, found = time.monotonic() + settings.model_seconds, "answers"
        if role == "embed":
            gateway.embed(model, ["A test."])
        elif role == "vision":  # its prompts are short
            _require_reply(gateway, model, _REQUEST)
        else:
            found = _probe_window(gateway, model)
        cap = (
            "its price is known" if gateway.price(model) else "no known price, so tokens are capped"
        )
    return f"{model} {found}; {cap}"


def _probe_window(gateway: Gateway, model: str) -> str:
    filler = " ".join(islice(cycle(_FILLER), PROBE_TOKENS))
    try:
        _require_reply(gateway, model, f"Ignore this filler: {filler}\n\n{_REQUEST}")
    except PromptTooLong as error:
        raise RnsrError(f"a prompt of {PROBE_TOKENS:,} tokens does not fit: {error}") from None
    if gateway.settings.check_prompt_tokens and gateway.is_usage_reported:
        return f"answers, and reads a prompt of {PROBE_TOKENS:,} tokens"
    return "answers, but its tokens are not counted, so a prompt that it cuts would go unnoticed"


def _require_reply(gateway: Gateway, model: str, prompt: str) -> None:
    if not gateway.chat(model, [{"role": "user", "content": prompt}])[0].strip():
        raise RnsrError(f"{model} gave an empty reply")


def _drives(spec: object) -> str:
    paths = spec.get("paths") if isinstance(spec, dict) else None
    if not isinstance(paths, list) or not paths:
        raise RnsrError('it needs a line such as paths = ["folder"]')
    for path in (config_path().parent / Path(str(path)).expanduser() for path in paths):
        if not os.access(path, os.R_OK):
            raise RnsrError(f"{path} is missing, or cannot be read")
    return ", ".join(map(str, paths))
