"""Errors that a user can act on. Each message is one clear line."""

from importlib.util import find_spec


class RnsrError(Exception):
    """The base of every error that RNSR raises on purpose."""


class CorpusError(RnsrError):
    """A corpus is missing, foreign, damaged or too new."""


class NoCorpus(CorpusError):
    """There is no file, or it is of another kind."""


class DamagedCorpus(CorpusError):
    """SQLite cannot make sense of it."""


class SqlError(RnsrError):
    """A statement failed, or was refused because its result would mislead."""


class ModelError(RnsrError):
    """A model could not be reached, or gave no usable reply."""


class BudgetExhausted(ModelError):
    """A call was not made, because it could have passed a cap."""


class PromptTooLong(ModelError):
    """The server refused the prompt for its size, or read only part of it. Send smaller parts."""


class UnusableReply(ModelError):
    """The model refused, was stopped by a filter or a fault, or never finished its reasoning."""


def require_extra(extra: str, *modules: str) -> None:
    """The whole product has them all. rnsr-query leaves out the large ones."""
    if missing := [module for module in modules if not find_spec(module)]:
        raise RnsrError(
            f"that needs {missing[0]}, which is not installed;"
            f" in a checkout, run: pip install './rnsr_query[{extra}]'"
        )
