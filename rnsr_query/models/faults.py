"""What a failed call means: its cause in words, and whether and when to try again."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

E = TypeVar("E", bound=BaseException)
FIRST_PAUSE = 0.4  # seconds; it doubles
FIRST_RATE_PAUSE = 5.0  # rate limits are by the minute, and four such pauses last 75 s
LONGEST_PAUSE = 300  # a server that asks for more is not waited for
_UPSTREAM_FAULT = 502  # taken as the status of an error that comes without one
_BROKEN_OFF = re.compile(r"(?i)error|abort|insufficient")  # in a finish_reason
_WINDOW = re.compile(
    r"(?i)context[ _-]?(?:length|window|size|limit)|max(?:imum)?[ _]model[ _]len|max_new_tokens"
    r"|(?:prompt|input|messages?)\b[^.]{0,40}(?:too long|too many tokens)"
    r"|(?:input token count|prompt length)[^.]{0,40}exceed|maximum prompt length"
)


@dataclass
class Fault(Exception):
    cause: str  # it follows the model's name in a sentence
    status: int = 0
    detail: str = ""  # all that the server said
    is_passing: bool = False
    may_be_billed: bool = False
    retry_after: float | None = None
    is_broken_off: bool = False  # the model had begun its reply

    @property
    def is_bad_request(self) -> bool:
        return self.status in (400, 413, 422)

    @property
    def is_too_long(self) -> bool:
        """Some servers report it as a fault of their own, with a 500."""
        could_be = self.is_bad_request or self.status >= 500
        return self.status == 413 or (could_be and bool(_WINDOW.search(self.detail)))

    def pause(self, attempt: int) -> float:
        if self.retry_after is not None:
            return self.retry_after
        first = FIRST_RATE_PAUSE if self.status == 429 else FIRST_PAUSE
        return first * 2.0 ** (attempt - 1) * random.uniform(1, 1.25)


def root_of(error: BaseException | None, kind: type[E]) -> E | None:
    while error and not isinstance(error, kind):
        error = error.__cause__
    return error if isinstance(error, kind) else None


def fault_of(error: Exception) -> Fault:
    import openai

    if isinstance(error, Fault):
        return error
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return Fault("did not answer in time", is_passing=True, may_be_billed=True)
    if isinstance(error, openai.APIConnectionError):
        return Fault("cannot be reached; check OPENAI_BASE_URL and the network", is_passing=True)
    if isinstance(error, openai.APIStatusError):
        return _answered(error.status_code, error.body or error.message, error.response.headers)
    is_garbled = isinstance(error, ValueError)
    cause = f"gave no usable reply: {' '.join(str(error).split())}"
    return Fault(cause, is_passing=is_garbled, may_be_billed=is_garbled)


def fault_inside(body: dict[str, Any], headers: Mapping[str, str]) -> Fault | None:
    """A proxy that has already sent its 200 puts the error in the body, or in the choice."""
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices else None
    choice = choice if isinstance(choice, dict) else {}
    error, finish = body.get("error") or choice.get("error"), str(choice.get("finish_reason"))
    if not (error or _BROKEN_OFF.search(finish)):
        return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else _UPSTREAM_FAULT
    fault = _answered(status, error, headers)
    if not error:
        fault.cause = f"broke off its reply ({finish})"
    fault.is_broken_off = fault.may_be_billed = bool(choice)
    return fault


def _answered(status: int, body: Any, headers: Mapping[str, str]) -> Fault:
    cause = f"answered {status}: {' '.join(_message_in(body).split())}"
    fault = Fault(cause, status, str(body), retry_after=_retry_after(headers))
    is_busy = status in (408, 409, 429) and "insufficient_quota" not in fault.detail
    is_soon = (fault.retry_after or 0) <= LONGEST_PAUSE
    fault.is_passing = (is_busy or status >= 500) and is_soon and not fault.is_too_long
    return fault


def _message_in(body: Any) -> str:
    """An error may be wrapped in a list, and a proxy adds the words of the server behind it."""
    if isinstance(body, list) and body:
        return _message_in(body[0])
    if not isinstance(body, dict):
        return str(body)
    if body.get("error") and not body.get("message"):
        return _message_in(body["error"])
    metadata = body.get("metadata")
    behind = metadata.get("raw") if isinstance(metadata, dict) else None
    return f"{body.get('message') or body} {behind or ''}"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
