"""Steps for a `ModelServer` that behave as providers' documentation and source say they do."""

import re

from tests.model_server import completion


def count(messages):
    """A token for each word, digit and sign, and four for each message's frame."""
    texts = (m["content"] if isinstance(m["content"], str) else "" for m in messages)
    return sum(4 + len(re.findall(r"[^\W\d]+|\S", text)) for text in texts)


def used(text, read, written=10, finish="stop"):
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return completion(text, finish) | {"usage": usage}


def limit_of(request):
    return request.get("max_completion_tokens") or request.get("max_tokens")


def ollama(answer, window=4096, kept=2050):
    """It drops the oldest messages but the system's, then cuts what is left down to `kept` tokens.

    `answer` is given the request as the model sees it. Earlier versions kept a whole window.
    """

    def step(request):
        messages = list(request["messages"])
        first = int(messages[0]["role"] == "system")
        while count(messages) > window and messages[first + 1 :]:
            del messages[first]
        if (read := count(messages)) > window:
            text = messages[-1]["content"]
            messages = [{"role": "user", "content": text[-len(text) * kept // read :]}]
            read = kept
        return used(answer(request | {"messages": messages}), read)

    return step


VLLM_REFUSALS = [
    "This model's maximum context length is {window} tokens. However, you requested {total} tokens"
    " ({read} in the messages, {limit} in the completion). Please reduce the length of the messages"
    " or completion.",
    "'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context"
    " length is {window} tokens and your request has {read} input tokens.",
    "This model's maximum context length is {window} tokens. However, you requested {limit} output"
    " tokens and your prompt contains at least {bound} input tokens.",
]


def vllm(answer, window=8192, refusal=VLLM_REFUSALS[0]):
    """The prompt and the reply limit together must fit the window."""

    def step(request):
        read, limit = count(request["messages"]), limit_of(request) or 0
        if read + limit <= window:
            return used(answer(request), read)
        figures = {"total": read + limit, "bound": window - limit + 1}
        message = refusal.format(window=window, read=read, limit=limit, **figures)
        return 400, {"object": "error", "message": message, "type": "BadRequestError", "code": 400}

    return step


def llama_cpp(answer, window):
    def step(request):
        if (read := count(request["messages"])) < window:
            return used(answer(request), read)
        return 400, f"request ({read} tokens) exceeds the available context size ({window} tokens)"

    return step


BOTH_LIMITS = "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported."


def openai_reasoner(answer, thinks):
    """Its reasoning is hidden, billed, and part of the limit, for which it takes one name."""

    def step(request):
        if "max_tokens" in request:
            return 400, BOTH_LIMITS
        read, limit = count(request["messages"]), request["max_completion_tokens"]
        if limit <= thinks:
            return used("", read, limit, "length")
        return used(answer(request), read, thinks + 10)

    return step


def refusal(words):
    body = completion(None)
    body["choices"][0]["message"]["refusal"] = words
    return body


def gemini_error(code, message, status):
    return code, [{"error": {"code": code, "message": message, "status": status}}]


def openrouter_error(code, message, after=None):
    """It comes with a 200: alone, or in the choice if the model had written something."""
    error = {"code": code, "message": message}
    if after is None:
        return {"error": error}
    body = completion(after, "error")
    body["choices"][0]["error"] = error
    return body
