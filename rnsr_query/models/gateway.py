"""Any OpenAI-compatible endpoint, with caps, time-outs, retries and metering on every call."""

import base64
import hashlib
import json
import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from rnsr_query.errors import BudgetExhausted, ModelError, RnsrError
from rnsr_query.models.budget import Budget, Cost, Usage
from rnsr_query.models.faults import cause_of, is_passing, may_be_billed, pause_after, root_of
from rnsr_query.models.prices import Price, price_of
from rnsr_query.settings import Settings

if TYPE_CHECKING:
    from pydantic import BaseModel

Reply = TypeVar("Reply", bound="BaseModel")
ATTEMPTS = 5
LONGEST_REPLY = 8_000  # tokens, reasoning included
BYTES_A_TOKEN = 2  # prose has about four; tables of figures come near two
PICTURE_TOKENS = 3_000
_LIMIT_NAMES = ("max_completion_tokens", "max_tokens", None)  # tried in turn on each model


class Gateway:
    """Safe to call from many threads."""

    def __init__(
        self,
        settings: Settings,
        budget: Budget,
        deadline: float = float("inf"),
        record: Callable[..., None] = lambda event, **details: None,
    ) -> None:
        self.settings, self.budget, self.deadline, self.record = settings, budget, deadline, record
        self.usage, self.attempts = Usage(), 0
        # While a trajectory is replayed: its replies, by request. Nothing is sent then.
        self.recorded: dict[str, list[tuple[str, str]]] | None = None
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._lock = threading.Lock()
        self._client: Any = None
        self._prices: dict[str, Price | None] = {}
        self._refused: set[tuple[str, str | None]] = set()

    @property
    def client(self) -> Any:
        if self.recorded is not None:
            raise ModelError("the trajectory has no reply to this call")
        with self._lock:
            if self._client is None:
                import openai  # slow to import

                if not (url := os.environ.get("OPENAI_BASE_URL")) and not self._key:
                    raise ModelError(
                        "a model is set, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is"
                    )
                if url and not url.lower().startswith(("http://", "https://")):
                    raise ModelError("OPENAI_BASE_URL must start with http:// or https://")
                # Local servers need no key, but the SDK insists on one.
                self._client = openai.OpenAI(
                    api_key=self._key or "none", base_url=url or None, max_retries=0
                )
            return self._client

    def close(self) -> None:
        if self._client:
            self._client.close()

    def price(self, model: str) -> Price | None:
        with self._lock:
            if model not in self._prices:
                self._prices[model] = price_of(model, self.settings)
            return self._prices[model]

    def chat(self, model: str, messages: list[Any], sub: bool = False) -> tuple[str, bool]:
        """The reply, and whether it was cut off. A `sub` call counts against the cap on those."""
        choice = self._complete(model, messages, sub).choices[0]
        return _text_of(choice), choice.finish_reason == "length"

    def typed(
        self, model: str, messages: list[Any], shape: type[Reply], sub: bool = False
    ) -> Reply:
        import instructor

        def create(messages: list[Any], **_: Any) -> Any:
            return self._complete(model, messages, sub)

        # JSON in a fenced block is the one mode that needs nothing special of the server.
        logging.getLogger("instructor").setLevel(logging.CRITICAL)  # it logs what it then raises
        ask: Any = instructor.patch(create=create, mode=instructor.Mode.MD_JSON)
        try:
            reply: Reply = ask(model=model, messages=messages, response_model=shape, max_retries=1)
        except Exception as error:
            if ours := root_of(error, RnsrError):
                raise ours from None
            raise ModelError(
                f"the model {model} did not reply in the shape that was asked for"
            ) from error
        return reply

    def embed(self, model: str, texts: list[str]) -> list[list[float]]:
        def send(seconds: float) -> Any:
            response = self.client.embeddings.create(model=model, input=texts, timeout=seconds)
            if len(response.data) != len(texts):
                raise ValueError("it has not one embedding for each text")
            return response

        response = self._call(model, send, (tokens_in("".join(texts)), 0), False, None)
        return [item.embedding for item in sorted(response.data, key=lambda item: item.index)]

    def _complete(self, model: str, messages: list[Any], sub: bool) -> Any:
        import openai

        if self.recorded and (replies := self.recorded.get(request_hash(messages))):
            text, finish = replies.pop(0) if replies[1:] else replies[0]
            self.budget.settle({}, {"sub-calls": 1})
            choice = {"finish_reason": finish, "message": {"role": "assistant", "content": text}}
            return openai.types.chat.ChatCompletion.construct(choices=[choice], model=model)

        def send(seconds: float) -> Any:
            name = next(name for name in _LIMIT_NAMES if (model, name) not in self._refused)
            try:
                response = self.client.chat.completions.create(
                    model=model, messages=messages, timeout=seconds, **{name: room} if name else {}
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if name and any(word in str(error) for word in filter(None, _LIMIT_NAMES)):
                    self._refused.add((model, name))
                    return send(seconds)
                raise
            if not getattr(response, "choices", None):
                raise ValueError("it is not a chat completion")
            return response

        room = LONGEST_REPLY // (2 if sub else 1)
        return self._call(model, send, (tokens_in(messages), room), sub, messages)

    def _call(
        self,
        model: str,
        send: Callable[[float], Any],
        tokens: tuple[int, int],
        sub: bool,
        asked: Any,
    ) -> Any:
        """`tokens` are the most that can go in and come out."""
        assert self.client
        most = self._cost(model, *tokens, sub)
        for attempt in range(1, ATTEMPTS + 1):
            started = time.monotonic()
            if started >= self.deadline:
                raise BudgetExhausted("the time ran out (the setting max_seconds)")
            self.budget.reserve(most, min(self.deadline, started + self.settings.model_seconds))
            self.attempts += 1
            try:
                response = _within(
                    min(self.settings.model_seconds, self.deadline - time.monotonic()), send
                )
            except Exception as error:
                self.budget.settle(most, most if may_be_billed(error) else {})
                failure, pause = self._failure(model, error), pause_after(error, attempt)
                self.record("failed_call", model=model, cause=str(failure))
                if not is_passing(error) or attempt == ATTEMPTS:
                    raise failure from error
                if time.monotonic() + pause >= self.deadline:
                    raise BudgetExhausted(f"the time ran out: {failure}") from error
                time.sleep(pause)
            else:
                self._meter(
                    model, response, tokens[0], most, sub, asked, time.monotonic() - started
                )
                break
        return response

    def _cost(self, model: str, input_tokens: int, output_tokens: int, sub: bool) -> Cost:
        price = self.price(model)
        cost: Cost = {"sub-calls": 1} if sub else {}
        if price:
            return cost | {"dollars": price.of(input_tokens, output_tokens)}
        return cost | {"tokens": input_tokens + output_tokens}

    def _meter(
        self,
        model: str,
        response: Any,
        estimate: int,
        most: Cost,
        sub: bool,
        asked: Any,
        seconds: float,
    ) -> None:
        """A server that reports no usage is taken to have used our estimate."""
        text = _text_of(response.choices[0]) if asked else ""
        read = getattr(response.usage, "prompt_tokens", None) or estimate
        written = getattr(response.usage, "completion_tokens", None) or tokens_in(text)
        cost = self._cost(model, read, written, sub)
        self.budget.settle(most, cost)
        dollars = cost.get("dollars")
        with self._lock:
            usage = self.usage
            usage.calls, usage.sub_calls = usage.calls + 1, usage.sub_calls + sub
            usage.input_tokens += read
            usage.output_tokens += written
            usage.dollars = (
                None
                if dollars is None or usage.dollars is None
                else round(usage.dollars + dollars, 8)
            )
        said = {}
        if sub:
            said = {"prompt": asked[-1]["content"], "reply": text, "request": request_hash(asked)}
            said["finish"] = response.choices[0].finish_reason
        spent = {"input_tokens": read, "output_tokens": written, "dollars": dollars}
        self.record("call", model=model, sub=sub, seconds=round(seconds, 3), **spent, **said)

    def _failure(self, model: str, error: Exception) -> ModelError:
        url, cause = self.client.base_url, cause_of(error)
        login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        for secret in (self._key, url.password, login):
            cause = cause.replace(secret, "[key]") if len(secret or "") > 8 else cause
        return ModelError(
            f"the model {model} at {url.scheme}://{url.netloc.decode()} {cause[:300]}"
        )


def gateway_for(settings: Settings, timed: bool = True) -> Gateway:
    """With the caps of one question."""
    caps = {
        "dollars": settings.max_dollars,
        "tokens": settings.max_tokens,
        "sub-calls": settings.max_sub_calls,
    }
    return Gateway(
        settings, Budget(caps), time.monotonic() + settings.max_seconds if timed else float("inf")
    )


def request_hash(messages: list[Any]) -> str:
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:24]


def picture_message(text: str, png: bytes) -> dict[str, Any]:
    url = "data:image/png;base64," + base64.b64encode(png).decode()
    parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": "user", "content": parts}


def tokens_in(content: Any) -> int:
    """A generous estimate, for a text or for messages."""
    if isinstance(content, str):
        return -(-len(content.encode(errors="replace")) // BYTES_A_TOKEN)
    if isinstance(content, dict):
        return PICTURE_TOKENS if "image_url" in content else tokens_in(list(content.values()))
    return sum(map(tokens_in, content)) if isinstance(content, list) else 0


def _text_of(choice: Any) -> str:
    content = choice.message.content if choice.message else None
    if isinstance(content, list):  # some servers reply in parts
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _within(seconds: float, send: Callable[[float], Any]) -> Any:
    """The SDK's time-out is for each read, so a server that trickles would outlast it."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(send(seconds))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result(seconds)
