"""Errors that a user can act on. Each message is one clear line."""


class RnsrError(Exception):
    """The base of every error that RNSR raises on purpose."""


class CorpusError(RnsrError):
    """A corpus is missing, foreign, damaged or too new."""


class SqlError(RnsrError):
    """A statement failed, or was refused because its result would mislead."""


class ModelError(RnsrError):
    """A model could not be reached, or gave no usable reply."""


class BudgetExhausted(ModelError):
    """A call was not made, because it could have passed a cap."""
