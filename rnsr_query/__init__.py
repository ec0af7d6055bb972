"""corpus.db to answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rnsr_query.api import Corpus as Corpus
    from rnsr_query.api import open_corpus as open_corpus
    from rnsr_query.errors import RnsrError as RnsrError
    from rnsr_query.errors import SqlError as SqlError
    from rnsr_query.settings import Settings as Settings
    from rnsr_query.settings import load_settings as load_settings
    from rnsr_query.verify.result import Answer as Answer
    from rnsr_query.verify.result import Citation as Citation

__version__ = "0.2.0.dev0"

# Loaded on use, so that each command starts with only what it needs.
_HOMES = {
    "Answer": "verify.result",
    "Citation": "verify.result",
    "Corpus": "api",
    "open_corpus": "api",
    "RnsrError": "errors",
    "SqlError": "errors",
    "Settings": "settings",
    "load_settings": "settings",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
