"""What a server's answer says: the text, how it ended and the tokens that it cost."""

import re
from typing import Any, NamedTuple

from rnsr_query.models.messages import tokens_in
from rnsr_query.models.thinking import without_thinking

# Servers add reasons of their own to the standard ones, such as "content_filter: RECITATION".
_WITHHELD = re.compile(r"(?i)filter|safety|recitation|refus|block|prohibit|sensitive")
_CUT_OFF = re.compile(r"(?i)length|max_tokens")
_REASONING_PARTS = ("thinking", "reasoning")


class Tokens(NamedTuple):
    read: int
    written: int  # reasoning included
    is_reported: bool  # or else `read` is our estimate


class Completion(NamedTuple):
    text: str
    finish: str
    refusal: str = ""
    tokens: Tokens = Tokens(0, 0, False)

    @property
    def is_cut_off(self) -> bool:
        return bool(_CUT_OFF.search(self.finish))

    @property
    def why_withheld(self) -> str:
        if self.refusal:
            return f"refused: {' '.join(self.refusal.split())}"
        return f"was stopped by a filter ({self.finish})" * bool(_WITHHELD.search(self.finish))


def completion_in(body: dict[str, Any], estimate: int) -> Completion:
    """`estimate` is of the prompt's tokens."""
    try:
        choice = body["choices"][0]
        message = choice.get("message") or {}
        content, refusal = message.get("content"), message.get("refusal") or ""
    except (LookupError, TypeError, AttributeError):
        raise ValueError("it is not a chat completion") from None
    if isinstance(content, list):  # some servers reply in parts
        parts = [p for p in content if isinstance(p, dict)]
        refusal = refusal or "".join(str(p.get("refusal") or "") for p in parts)
        content = "".join(
            str(p.get("text") or "") for p in parts if p.get("type") not in _REASONING_PARTS
        )
    text = content.encode(errors="replace").decode() if isinstance(content, str) else ""
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    tokens = tokens_used(body, estimate, tokens_in([text, reasoning]))
    finish = str(choice.get("finish_reason") or "stop")
    return Completion(without_thinking(text), finish, str(refusal), tokens)


def tokens_used(body: dict[str, Any], read: int, written: int) -> Tokens:
    """A server that reports no usage is taken to have used our estimates."""
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    prompt, completion, total = (
        int(count) if isinstance(count := usage.get(f"{name}_tokens"), int | float) else 0
        for name in ("prompt", "completion", "total")
    )
    # Some count reasoning in the total alone, and bill it as output.
    written = max(completion, total - (prompt or read)) or written
    return Tokens(prompt or read, written, prompt > 0)


def vectors_in(items: Any, count: int) -> list[list[float]]:
    """In the order of their texts. A server that leaves out zeros gives the first no index."""
    vectors = [item.embedding for item in sorted(items, key=lambda item: item.index or 0)]
    if len(vectors) != count or not all(vectors) or len(set(map(len, vectors))) > 1:
        raise ValueError("it has not one embedding for each text")
    return vectors
