"""One request to the server that OPENAI_BASE_URL names. Whatever goes wrong is a `Fault`."""

import base64
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from rnsr_query.errors import ModelError
from rnsr_query.models.faults import fault_inside, fault_of
from rnsr_query.models.messages import tokens_in
from rnsr_query.models.replies import Completion, Tokens, completion_in, tokens_used, vectors_in

T = TypeVar("T")
LONGEST_CAUSE = 300  # characters of an error's one line
SHORTEST_SECRET = 9  # characters; a shorter key is a placeholder, and may be a common word


class Endpoint:
    def __init__(self) -> None:
        self.url = os.environ.get("OPENAI_BASE_URL", "")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._lock = threading.Lock()
        self._client: Any = None

    @property
    def client(self) -> Any:
        with self._lock:
            if self._client is None:
                import openai  # slow to import

                if not self.url and not self._key:
                    raise ModelError(
                        "a model is set, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is"
                    )
                if self.url and not self.url.lower().startswith(("http://", "https://")):
                    raise ModelError("OPENAI_BASE_URL must start with http:// or https://")
                # Local servers need no key, but the SDK insists on one.
                self._client = openai.OpenAI(
                    api_key=self._key or "none", base_url=self.url or None, max_retries=0
                )
            return self._client

    def close(self) -> None:
        if self._client:
            self._client.close()

    def complete(
        self, model: str, messages: list[Any], options: dict[str, Any], seconds: float
    ) -> tuple[Completion, Tokens]:
        def send() -> tuple[Completion, Tokens]:
            response = self.client.chat.completions.with_raw_response.create(
                model=model, messages=messages, timeout=seconds, **options
            )
            reply = completion_in(_body_of(response), tokens_in(messages))
            return reply, reply.tokens

        return _within(seconds, send)

    def embed(
        self, model: str, texts: list[str], seconds: float
    ) -> tuple[list[list[float]], Tokens]:
        def send() -> tuple[list[list[float]], Tokens]:
            response = self.client.embeddings.with_raw_response.create(
                model=model, input=texts, timeout=seconds
            )
            tokens = tokens_used(_body_of(response), tokens_in(texts), 0)
            return vectors_in(response.parse().data, len(texts)), tokens

        return _within(seconds, send)

    def sentence(self, model: str, cause: str) -> str:
        """An error's message, with no secret in it."""
        url = self.client.base_url
        login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        for secret in (self._key, url.password, login):
            cause = (
                cause.replace(secret, "[key]") if len(secret or "") >= SHORTEST_SECRET else cause
            )
        return f"the model {model} at {url.scheme}://{url.netloc.decode()} {cause[:LONGEST_CAUSE]}"


def _body_of(response: Any) -> dict[str, Any]:
    body = json.loads(response.content)
    if not isinstance(body, dict):
        raise ValueError("it is not a JSON object")
    if fault := fault_inside(body, response.headers):
        raise fault
    return body


def _within(seconds: float, send: Callable[[], T]) -> T:
    """The SDK's time-out is for each read, so a server that trickles would outlast it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(send())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return future.result(seconds)
    except Exception as error:
        raise fault_of(error) from None
