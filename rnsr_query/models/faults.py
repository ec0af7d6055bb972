"""What a failed call means: its cause in words, and whether and when to try again."""

import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

E = TypeVar("E", bound=BaseException)
FIRST_PAUSE = 0.4  # seconds; it doubles
LONGEST_PAUSE = 300  # a server that asks for more is not waited for


def root_of(error: BaseException | None, kind: type[E]) -> E | None:
    while error and not isinstance(error, kind):
        error = error.__cause__
    return error if isinstance(error, kind) else None


def may_be_billed(error: Exception) -> bool:
    import openai

    return isinstance(error, TimeoutError | openai.APITimeoutError | ValueError)


def is_passing(error: Exception) -> bool:
    import openai

    if isinstance(error, openai.APIStatusError):
        is_busy = error.status_code in (408, 409, 429) and error.code != "insufficient_quota"
        return (is_busy or error.status_code >= 500) and pause_after(error, 1) <= LONGEST_PAUSE
    return isinstance(error, TimeoutError | openai.APIConnectionError | ValueError)


def pause_after(error: Exception, attempt: int) -> float:
    headers = getattr(getattr(error, "response", None), "headers", {})
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return FIRST_PAUSE * 2.0 ** (attempt - 1) * random.uniform(0.75, 1)


def cause_of(error: Exception) -> str:
    import openai

    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return "did not answer in time"
    if isinstance(error, openai.APIConnectionError):
        return "cannot be reached; check OPENAI_BASE_URL and the network"
    if isinstance(error, openai.APIStatusError):
        detail = error.body.get("message") if isinstance(error.body, dict) else error.body
        return f"answered {error.status_code}: {' '.join(str(detail or error.message).split())}"
    return f"gave no usable reply: {' '.join(str(error).split())}"
