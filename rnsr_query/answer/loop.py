"""The root model writes cells, sees what they print, and ends with FINAL."""

import re
import textwrap
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict

from rnsr_query.answer.prompt import system_prompt
from rnsr_query.answer.quotes import Unverified
from rnsr_query.answer.result import Answer
from rnsr_query.answer.tools import Toolbox
from rnsr_query.answer.trajectory import Trajectory
from rnsr_query.answer.verify import verify_answer
from rnsr_query.corpus.describe import some
from rnsr_query.corpus.reading import read_manifest
from rnsr_query.corpus.sql import SafeSql
from rnsr_query.errors import ModelError
from rnsr_query.models.budget import Budget
from rnsr_query.models.gateway import Gateway
from rnsr_query.sandbox.choose import open_sandbox
from rnsr_query.settings import Settings

MOST_REJECTIONS = 3
MOST_REPEATS = 3  # of one and the same reply
_CELL = re.compile(
    r"```(?:python3?|py)[ \t]*\r?\n(.*?)(?:^[ \t]*```|```[ \t]*$)", re.DOTALL | re.MULTILINE
)
_NO_CODE = (
    "Reply with a fenced ```python block. To answer, call FINAL(answer, quotes=[...]) in one."
)
_CUT_OFF = "Your reply was cut off at the length limit. Write less."


def answer_question(
    safe: SafeSql, question: str, settings: Settings, on_turn: Callable[[int], None] | None = None
) -> Answer:
    with ExitStack() as stack:
        run = _Run(safe, question, settings, stack)
        try:
            answer = run.converse(on_turn)
        except ModelError as error:
            late = time.monotonic() >= run.deadline
            answer = Answer(None, "budget_exhausted" if late else "error", notes=[str(error)])
        unread = [gap["path"] for gap in run.manifest["unread"]]
        if unread and answer.status in ("verified", "not_found"):
            answer.notes.append(f"not read in full, so not counted: {some(unread, 5)}")
        answer.usage, answer.trajectory = run.gateway.usage, run.trajectory.path
        run.trajectory.record("end", **asdict(answer))
        return answer


class _Run:
    def __init__(self, safe: SafeSql, question: str, settings: Settings, stack: ExitStack) -> None:
        self.safe, self.question, self.settings = safe, question, settings
        self.deadline = time.monotonic() + settings.max_seconds
        self.manifest = read_manifest(safe.db)
        self.gateway = stack.enter_context(
            closing(Gateway(settings, Budget({"dollars": 2, "tokens": 1e6}), self.deadline))
        )
        self.tools = Toolbox(safe, settings.cell_seconds)
        self.sandbox = stack.enter_context(
            closing(open_sandbox(self.tools.by_name(), settings.sandbox))
        )
        about = {
            "question": question,
            "model": settings.root_model,
            "digest": self.manifest["digest"],
        }
        self.trajectory = stack.enter_context(closing(Trajectory(settings.cache, **about)))
        self.rejections = 0

    def converse(self, on_turn: Callable[[int], None] | None) -> Answer:
        messages = [
            {"role": "system", "content": system_prompt(self.safe.db, self.sandbox.limits)},
            {"role": "user", "content": f"Question: {self.question}"},
        ]
        replies: list[str] = []
        for turn in range(1, self.settings.max_turns + 1):
            seconds = self.deadline - time.monotonic()
            if seconds <= 0:
                return _exhausted(f"no answer within {self.settings.max_seconds:g} s")
            if on_turn:
                on_turn(turn)
            reply, cut_off = self.gateway.chat(self.settings.root_model, messages)
            self.trajectory.record("reply", text=reply)
            outcome = self._take_turn(reply, cut_off)
            if isinstance(outcome, Answer):
                return outcome
            replies.append(reply)
            if replies[-MOST_REPEATS - 1 :] == [reply] * (MOST_REPEATS + 1):
                return _exhausted("the model kept repeating itself")
            if turn == self.settings.max_turns - 1:
                outcome += "\n\nYour next reply is the last. Call FINAL."
            messages.append({"role": "assistant", "content": reply or "(nothing)"})
            messages.append({"role": "user", "content": outcome})
        return _exhausted(f"no answer within {self.settings.max_turns} turns")

    def _take_turn(self, reply: str, cut_off: bool) -> Answer | str:
        """Run a reply's cells. Returns the answer, or what to tell the model."""
        feedback = []
        for code in map(textwrap.dedent, _CELL.findall(reply)):
            seconds = min(self.settings.cell_seconds, max(1.0, self.deadline - time.monotonic()))
            result = self.sandbox.run(code, seconds)
            self.trajectory.record("cell", code=code, **asdict(result))
            if result.output or not (result.error or self.tools.submitted):
                feedback.append(
                    f"<output>\n{result.output.rstrip() or '(nothing printed)'}\n</output>"
                )
            if self.tools.submitted:
                verdict = self._judge()
                return verdict if isinstance(verdict, Answer) else "\n".join([*feedback, verdict])
            if result.error:
                feedback.append(f"Error: {result.error}")
                break
        return "\n".join(feedback + [_CUT_OFF] * cut_off) or _NO_CODE

    def _judge(self) -> Answer | str:
        assert self.tools.submitted
        (text, quotes, sql), self.tools.submitted = self.tools.submitted, None
        if text is None:
            searched = some(list(map(repr, self.tools.searched)), 10)
            return Answer(None, "not_found", notes=[f"searched for {searched}"] if searched else [])
        try:
            return verify_answer(
                self.safe, self.question, text, quotes, sql, self.settings.cell_seconds
            )
        except Unverified as reason:
            self.rejections += 1
            self.trajectory.record("rejected", reason=str(reason))
            if self.rejections >= MOST_REJECTIONS:
                return Answer(text, "unverified", notes=str(reason).split("\n"))
            return f"FINAL was rejected ({self.rejections} of {MOST_REJECTIONS}): {reason}"


def _exhausted(reason: str) -> Answer:
    return Answer(None, "budget_exhausted", notes=[reason])
