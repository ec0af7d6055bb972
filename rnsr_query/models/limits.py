"""The reply limit of a call, and the names that it goes by, fitted to what the server takes."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any

from rnsr_query.models.faults import Fault
from rnsr_query.models.replies import Completion
from rnsr_query.models.window import Window
from rnsr_query.settings import Settings

# Tried in turn. Both names come first, because a server may ignore either one in silence, and
# one that wants only one of them says so.
LIMIT_NAMES = (
    ("max_completion_tokens", "max_tokens"),
    ("max_completion_tokens",),
    ("max_tokens",),
    (),
)
LEAST_LIMIT = 500  # tokens; a cell or a typed reply seldom fits in less
GROWTH = 4  # each try that is cut off is paid for, so the steps are few
REACHED = 0.9  # of the limit; servers count a reply's tokens in slightly different ways
_LIMIT = re.compile(r"(?i)max_?(?:completion_|output_?|new_)?tokens")
_TOO_LARGE = re.compile(r"(?i)too (?:large|big|high)|at most|less than|<=|exceed|maximum|\brange")
_EFFORT = re.compile(r"(?i)reasoning[_. ]?effort|support (?:thinking|reasoning)|think value")


@dataclass
class Learned:
    """What a model's answers have shown, so that later calls start from it."""

    names: int = 0  # a place in LIMIT_NAMES
    takes_effort: bool = True
    needs: int = 0  # the limit that it last had to be raised to
    allows: int | None = None  # for any prompt, if a higher limit was refused
    window: Window = field(default_factory=Window)


class ReplyLimit:
    """For one prompt, over all its tries."""

    def __init__(self, settings: Settings, model: str, learned: Learned, sub: bool) -> None:
        self._settings, self._model, self._learned = settings, model, learned
        first = max(1, settings.reply_tokens // (2 if sub else 1))
        self.tokens = min(max(first, learned.needs), self._ceiling())
        self.is_held_by_window = False
        self._was_lowered = False
        self._names = learned.names
        self._sent: dict[str, Any] = {}

    def _ceiling(self) -> int:
        most = self._settings.max_reply_tokens
        return min(most, self._learned.allows or most)

    def options(self) -> dict[str, Any]:
        self._names = self._learned.names
        self._sent = dict.fromkeys(LIMIT_NAMES[self._names], self.tokens)
        if self._settings.reasoning_effort and self._learned.takes_effort:
            self._sent["reasoning_effort"] = self._settings.reasoning_effort
        return self._sent

    def adapts_to(self, fault: Fault) -> bool:
        """Whether a request that was refused is worth sending again, with the new `options`."""
        learned, detail = self._learned, fault.detail
        if not (fault.is_bad_request or fault.is_too_long):
            return False
        if "reasoning_effort" in self._sent and _EFFORT.search(detail):
            if learned.takes_effort:
                message = "reasoning_effort is not sent to %s, which refused it."
                logging.getLogger(__name__).warning(message, self._model)
            learned.takes_effort = False
            return True
        is_named = bool(_LIMIT.search(detail))
        is_quoted = bool(re.search(rf"\b{self.tokens}\b", detail))
        if not LIMIT_NAMES[self._names] or not (is_named or is_quoted):
            return False
        if fault.is_too_long or _TOO_LARGE.search(detail):
            return self._lowers(fault)
        if is_named:
            learned.names = max(learned.names, self._names + 1)
        return is_named

    def _lowers(self, fault: Fault) -> bool:
        """By halves, since a refusal costs nothing, and the figures in one may be only bounds."""
        if self.tokens // 2 < LEAST_LIMIT:
            return False
        self.tokens //= 2
        self._was_lowered = True
        self.is_held_by_window |= fault.is_too_long
        return True

    def note_accepted(self) -> None:
        if self._was_lowered and not self.is_held_by_window:
            self._learned.allows = self.tokens

    def rises_after(self, reply: Completion) -> bool:
        """Whether the reply was cut off by the limit, and there is now a higher one."""
        is_reached = not reply.text.strip() or reply.tokens.written >= REACHED * self.tokens
        can_rise = self._sent.keys() & LIMIT_NAMES[0] and self.tokens < self._ceiling()
        if not (reply.is_cut_off and is_reached and can_rise) or self._was_lowered:
            return False
        self.tokens = self._learned.needs = min(self.tokens * GROWTH, self._ceiling())
        return True
