"""Chat Completions on any OpenAI-compatible endpoint, with time-outs, retries and metering."""

import base64
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from rnsr_query.errors import ModelError
from rnsr_query.settings import Settings

if TYPE_CHECKING:
    from pydantic import BaseModel

Reply = TypeVar("Reply", bound="BaseModel")
RETRIES = (
    2  # the SDK backs off, and honours Retry-After, on 408, 409, 429, 5xx and lost connections
)


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Gateway:
    def __init__(self, settings: Settings) -> None:
        import openai  # slow to import

        key, url = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
        if not key and not url:
            raise ModelError("a model is set, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is")
        self.usage = Usage()
        self._key, self._seconds = key, settings.model_seconds
        # Local servers need no key, but the SDK insists on one.
        self._client = openai.OpenAI(
            api_key=key or "none", base_url=url or None, timeout=self._seconds, max_retries=RETRIES
        )

    def close(self) -> None:
        self._client.close()

    def chat(
        self, model: str, messages: list[Any], seconds: float | None = None
    ) -> tuple[str, bool]:
        """The reply, and whether it was cut off at the model's length limit."""
        with self._reported(model):
            response = self._client.chat.completions.create(
                model=model, messages=messages, timeout=min(self._seconds, seconds or self._seconds)
            )
            choices = getattr(response, "choices", None)
            if not choices:
                raise ValueError("its reply is not a chat completion")
        self._meter(response)
        text = choices[0].message.content if choices[0].message else None
        return text or "", choices[0].finish_reason == "length"

    def typed(self, model: str, messages: list[Any], shape: type[Reply]) -> Reply:
        import instructor

        # JSON in a fenced block is the one mode that needs nothing special of the server.
        client = instructor.from_openai(self._client, mode=instructor.Mode.MD_JSON)
        client.on("completion:response", self._meter)
        with self._reported(model):
            reply: Reply = client.chat.completions.create(
                model=model, messages=messages, response_model=shape, max_retries=1
            )
        return reply

    def _meter(self, response: Any) -> None:
        self.usage.calls += 1
        self.usage.input_tokens += getattr(response.usage, "prompt_tokens", 0) or 0
        self.usage.output_tokens += getattr(response.usage, "completion_tokens", 0) or 0

    @contextmanager
    def _reported(self, model: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            url = self._client.base_url
            place = f"{url.scheme}://{url.netloc.decode()}"
            cause = _cause(error)
            if self._key and len(self._key) > 8:
                cause = cause.replace(self._key, "[key]")
            raise ModelError(f"the model {model} at {place} {cause[:300]}") from error


def picture_message(text: str, png: bytes) -> dict[str, Any]:
    url = "data:image/png;base64," + base64.b64encode(png).decode()
    parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": "user", "content": parts}


def _cause(error: BaseException) -> str:
    import openai

    inner: BaseException | None = error
    while inner and not isinstance(inner, openai.APIError):  # instructor wraps the SDK's errors
        inner = inner.__cause__
    if isinstance(inner, openai.APITimeoutError):
        return "did not answer in time"
    if isinstance(inner, openai.APIConnectionError):
        return "cannot be reached; check OPENAI_BASE_URL and the network"
    if isinstance(inner, openai.APIStatusError):
        detail = inner.body.get("message") if isinstance(inner.body, dict) else inner.body
        return f"answered {inner.status_code}: {' '.join(str(detail or inner.message).split())}"
    return f"gave no usable reply: {' '.join(str(error).split())}"
