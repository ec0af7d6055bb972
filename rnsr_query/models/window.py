"""Whether a server read all of a prompt, judged by the count of tokens that it reports.

Some cut a prompt to fit their context window, or drop its oldest messages, and say nothing.
"""

from collections.abc import Callable
from typing import Any

from rnsr_query.models.messages import fewest_tokens, request_hash
from rnsr_query.models.replies import Tokens

LEAST_WINDOW = 256  # tokens; no window is smaller, and all are multiples of it
LEAST_SHARE = 0.8  # of our low estimate, in case a tokenizer joins more than we know of
LEAST_ROUND = 1_024  # half of the smallest default window
SLACK = 4  # tokens that a server keeps or reserves when it cuts
PADDING_WORDS = 64  # enough that a count which ignores them cannot be chance


class Window:
    """Of one model."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}  # of whole prompts, by their hash
        self._cut_counts: set[int] = set()

    def was_cut(
        self, messages: list[Any], tokens: Tokens, count: Callable[[list[Any]], int]
    ) -> bool:
        """`count` asks the server how many tokens other messages are. It is seldom needed."""
        if not tokens.is_reported:
            return False
        if self._is_too_few(messages, tokens.read) or self._is_stuck(messages, tokens.read, count):
            return True
        self._counts[request_hash(messages)] = tokens.read
        return False

    def _is_too_few(self, messages: list[Any], read: int) -> bool:
        """A conversation is held to its last count, which is exact, plus what has been added."""
        counted = self._counts.get(request_hash(messages[:-2]), 0)
        if max(read, counted) < LEAST_WINDOW:
            return False  # a placeholder, which says nothing of the prompt
        return read < counted + LEAST_SHARE * fewest_tokens(messages[-2:] if counted else messages)

    def _is_stuck(self, messages: list[Any], read: int, count: Callable[[list[Any]], int]) -> bool:
        """A cut too small for the estimate still leaves the count at the window, or half of it.

        A whole prompt can have that count by chance, but then a longer one counts as more.
        """
        power_of_two = 1 << (read + SLACK).bit_length() - 1
        *others, last = messages
        is_round = power_of_two >= LEAST_ROUND and read - power_of_two <= SLACK
        if not (is_round and isinstance(last["content"], str)):
            return False
        if read not in self._cut_counts:
            longer = [*others, last | {"content": last["content"] + " and" * PADDING_WORDS}]
            if abs(count(longer) - read) <= SLACK:
                self._cut_counts.add(read)
        return read in self._cut_counts


def is_full(tokens: Tokens) -> bool:
    """Whether a prompt and its reply together end where a window could."""
    total = tokens.read + tokens.written
    return (
        tokens.is_reported and total >= LEAST_ROUND and (total + SLACK) % LEAST_WINDOW <= 2 * SLACK
    )
