"""Any OpenAI-compatible endpoint, with caps, time-outs, retries and metering on every call."""

import threading
from collections.abc import Callable
from functools import partial
from itertools import count
from time import monotonic, sleep
from typing import Any, TypeVar

from rnsr_query.errors import BudgetExhausted, ModelError, PromptTooLong, UnusableReply
from rnsr_query.models.budget import Budget, Cost, Usage
from rnsr_query.models.endpoint import Endpoint
from rnsr_query.models.faults import Fault
from rnsr_query.models.limits import REACHED, Learned, ReplyLimit
from rnsr_query.models.messages import request_hash, tokens_in
from rnsr_query.models.prices import Price, price_of
from rnsr_query.models.replies import Completion, Tokens
from rnsr_query.models.thinking import without_thinking
from rnsr_query.models.typed import Reply, typed_reply
from rnsr_query.models.window import is_full
from rnsr_query.settings import Settings

T = TypeVar("T")
Spent = dict[str, Any]  # what a trajectory keeps of any call
ATTEMPTS = 5
COUNTING_LIMIT = 16  # tokens of a reply that is not wanted; some servers take no lower limit
# Callers act on these, so a trajectory keeps them by name, and a replay raises them again.
_REPLAYED = {kind.__name__: kind for kind in (PromptTooLong, UnusableReply)}


class Gateway:
    """Safe to call from many threads."""

    def __init__(
        self,
        settings: Settings,
        budget: Budget,
        deadline: float = float("inf"),
        record: Callable[..., None] = lambda event, **details: None,
        learned: dict[str, Learned] | None = None,
    ) -> None:
        """`learned` is by model, and may be shared with other gateways to the same server."""
        self.settings, self.budget, self.deadline, self.record = settings, budget, deadline, record
        self.usage, self.attempts = Usage(), 0
        self.is_usage_reported = True  # by the server, for every call so far
        # While a trajectory is replayed: its replies, by request. Nothing is sent then.
        self.recorded: dict[str, list[tuple[str, str]]] | None = None
        self._endpoint = Endpoint()
        self._lock = threading.Lock()
        self._prices: dict[str, Price | None] = {}
        self._learned = {} if learned is None else learned

    @property
    def client(self) -> Any:
        if self.recorded is not None:
            raise ModelError("the trajectory has no reply to this call")
        return self._endpoint.client

    def close(self) -> None:
        self._endpoint.close()

    def price(self, model: str) -> Price | None:
        with self._lock:
            if model not in self._prices:
                self._prices[model] = price_of(model, self._endpoint.url, self.settings)
            return self._prices[model]

    def chat(self, model: str, messages: list[Any], sub: bool = False) -> tuple[str, bool]:
        """The reply, and whether it was cut off. A `sub` call counts against the cap on those."""
        reply = self._complete(model, messages, sub)
        return reply.text, reply.is_cut_off

    def typed(
        self, model: str, messages: list[Any], shape: type[Reply], sub: bool = False
    ) -> Reply:
        return typed_reply(partial(self._complete, model, sub=sub), model, messages, shape)

    def embed(self, model: str, texts: list[str]) -> list[list[float]]:
        send = partial(self._endpoint.embed, model, texts)
        try:
            vectors, spent = self._call(model, send, (tokens_in(texts), 0), sub=False)
        except Fault as fault:
            raise self._failure(model, fault) from None
        self.record("call", **spent)
        return vectors

    def _complete(self, model: str, messages: list[Any], sub: bool) -> Completion:
        if self.recorded and (replies := self.recorded.get(request_hash(messages))):
            text, finish = replies.pop(0) if replies[1:] else replies[0]
            if finish in _REPLAYED:
                raise _REPLAYED[finish](text)
            self.budget.settle({}, {"sub-calls": 1})
            return Completion(without_thinking(text), finish)
        asked = (
            {"prompt": messages[-1]["content"], "request": request_hash(messages)} if sub else {}
        )
        try:
            reply, spent = self._with_fitted_limit(model, messages, sub)
        except (PromptTooLong, UnusableReply) as error:
            said = asked and asked | {"reply": str(error), "finish": type(error).__name__}
            self.record("failed_call", model=model, cause=str(error), **said)
            raise
        said = asked and asked | {"reply": reply.text, "finish": reply.finish}
        self.record("call", **spent, **said)
        return reply

    def _with_fitted_limit(
        self, model: str, messages: list[Any], sub: bool
    ) -> tuple[Completion, Spent]:
        """Records every try but the one that it returns."""
        learned = self._learned.setdefault(model, Learned())
        limit = ReplyLimit(self.settings, model, learned, sub)
        while True:
            send = partial(self._endpoint.complete, model, messages, limit.options())
            try:
                reply, spent = self._call(model, send, (tokens_in(messages), limit.tokens), sub)
            except Fault as fault:
                if limit.adapts_to(fault):
                    continue
                raise self._failure(model, fault) from None
            limit.note_accepted()
            try:
                self._require_whole_prompt(model, messages, reply, limit)
                if self._is_final(model, reply, limit):
                    return reply, spent
            except ModelError:
                self.record("call", **spent)
                raise
            self.record("call", **spent)

    def _require_whole_prompt(
        self, model: str, messages: list[Any], reply: Completion, limit: ReplyLimit
    ) -> None:
        def count_tokens(others: list[Any]) -> int:
            options = limit.options()
            options = options | {name: COUNTING_LIMIT for name in options if "tokens" in name}
            send = partial(self._endpoint.complete, model, others, options)
            try:
                counted, spent = self._call(model, send, (tokens_in(others), COUNTING_LIMIT), False)
            except Fault as fault:
                if fault.is_bad_request:
                    return 0  # a server that refuses a longer prompt does not cut in silence
                raise self._failure(model, fault) from None
            self.record("call", **spent)
            return counted.tokens.read

        window = self._learned[model].window
        if self.settings.check_prompt_tokens and window.was_cut(
            messages, reply.tokens, count_tokens
        ):
            cause = (
                f"read only {reply.tokens.read:,} tokens of a longer prompt; give it a larger"
                " context window (in Ollama, OLLAMA_CONTEXT_LENGTH)"
            )
            raise PromptTooLong(self._endpoint.sentence(model, cause))

    def _is_final(self, model: str, reply: Completion, limit: ReplyLimit) -> bool:
        """False if it is to be asked for again, with a higher limit."""
        sentence = partial(self._endpoint.sentence, model)
        if reply.why_withheld:
            raise UnusableReply(sentence(reply.why_withheld))
        is_all_reasoning = reply.is_cut_off and not reply.text.strip()
        is_stopped_early = reply.tokens.written < REACHED * limit.tokens and is_full(reply.tokens)
        if is_all_reasoning and (limit.is_held_by_window or is_stopped_early):
            raise PromptTooLong(sentence("filled its context window before it began to answer"))
        if limit.rises_after(reply):
            return False
        if is_all_reasoning:
            cause = (
                f"used all {limit.tokens:,} tokens of its reply before it began to answer; lower"
                " the setting reasoning_effort, or raise max_reply_tokens"
            )
            raise UnusableReply(sentence(cause))
        return True

    def _call(
        self,
        model: str,
        send: Callable[[float], tuple[T, Tokens]],
        tokens: tuple[int, int],
        sub: bool,
    ) -> tuple[T, Spent]:
        """`tokens` are the most that can go in and come out."""
        assert self.client
        most, attempts = self._cost(model, *tokens, sub), count(1)
        while True:
            attempt, started = next(attempts), monotonic()
            if started >= self.deadline:
                raise BudgetExhausted("the time ran out (the setting max_seconds)")
            self.budget.reserve(most, min(self.deadline, started + self.settings.model_seconds))
            self.attempts += 1
            try:
                result, used = send(min(self.settings.model_seconds, self.deadline - monotonic()))
            except Fault as fault:
                self.budget.settle(most, most if fault.may_be_billed else {})
                cause, pause = self._endpoint.sentence(model, fault.cause), fault.pause(attempt)
                self.record("failed_call", model=model, cause=cause)
                if not fault.is_passing or attempt == ATTEMPTS:
                    raise
                if monotonic() + pause >= self.deadline:
                    raise BudgetExhausted(f"the time ran out: {cause}") from None
                sleep(pause)
            else:
                spent = {"model": model, "sub": sub, "seconds": round(monotonic() - started, 3)}
                return result, spent | self._meter(model, used, most, sub)

    def _cost(self, model: str, input_tokens: int, output_tokens: int, sub: bool) -> Cost:
        price = self.price(model)
        cost: Cost = {"sub-calls": 1} if sub else {}
        if price:
            return cost | {"dollars": price.of(input_tokens, output_tokens)}
        return cost | {"tokens": input_tokens + output_tokens}

    def _meter(self, model: str, used: Tokens, most: Cost, sub: bool) -> Spent:
        cost = self._cost(model, used.read, used.written, sub)
        self.budget.settle(most, cost)
        dollars = cost.get("dollars")
        with self._lock:
            self.is_usage_reported &= used.is_reported
            usage = self.usage
            usage.calls, usage.sub_calls = usage.calls + 1, usage.sub_calls + sub
            usage.input_tokens += used.read
            usage.output_tokens += used.written
            usage.dollars = (
                None
                if dollars is None or usage.dollars is None
                else round(usage.dollars + dollars, 8)
            )
        return {"input_tokens": used.read, "output_tokens": used.written, "dollars": dollars}

    def _failure(self, model: str, fault: Fault) -> ModelError:
        message = self._endpoint.sentence(model, fault.cause)
        if fault.is_too_long:
            return PromptTooLong(message)
        return UnusableReply(message) if fault.is_broken_off else ModelError(message)


def gateway_for(settings: Settings, timed: bool = True) -> Gateway:
    """With the caps of one question."""
    caps = {
        "dollars": settings.max_dollars,
        "tokens": settings.max_tokens,
        "sub-calls": settings.max_sub_calls,
    }
    return Gateway(
        settings, Budget(caps), monotonic() + settings.max_seconds if timed else float("inf")
    )
