"""One run: a sandbox with its tools and budget, and the questions that are still open."""

import re
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Self

from rnsr_query.agent.tools import Toolbox
from rnsr_query.agent.trajectory import TRAJECTORY_VERSION, Trajectory
from rnsr_query.errors import RnsrError
from rnsr_query.format.describe import some
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.lookups import read_manifest
from rnsr_query.models.gateway import Gateway
from rnsr_query.sandbox.base import MOST_OUTPUT
from rnsr_query.sandbox.choose import open_sandbox
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.quotes import Doubtful, Unverified, as_list
from rnsr_query.verify.result import Answer

MOST_REJECTIONS = 3
MOST_CELLS = 8  # of one reply
_CELL = re.compile(
    r"```(?:python3?|py)[ \t]*\r?\n(.*?)(?:^[ \t]*```|```[ \t]*$)", re.DOTALL | re.MULTILINE
)
_NOT_FOUND = re.compile(r"(?i)\W*not[ _]found\W*")
_HOW_TO_INSIST = (
    "Correct it, or word it as its evidence does. If you submit it again as it stands, it is given"
    " as unverified, with this doubt."
)
_RECOVER = (
    "_left = {}\n"
    + "".join(
        f"try:\n    _left[{name.removeprefix('final_')!r}] = {name}\nexcept NameError:\n    pass\n"
        for name in ("answer", "final_answer", "quotes", "sql")
    )
    + "if _left.get('answer') is not None:\n"
    "    FINAL(_left['answer'], _left.get('quotes'), _left.get('sql'))"
)


def cells_in(reply: str, most: int | None = MOST_CELLS) -> list[str]:
    return list(map(textwrap.dedent, _CELL.findall(reply)))[:most]


class Run:
    def __init__(
        self,
        safe: SafeSql,
        layer: WorkingLayer,
        gateway: Gateway,
        trajectory: Trajectory,
        questions: list[str],
        on_answer: Callable[[int, Answer], None] | None = None,
    ) -> None:
        self.safe = safe
        self.gateway = gateway
        self.trajectory = trajectory
        self.questions = questions
        self.settings, self.manifest = gateway.settings, read_manifest(safe.db)
        self.answers: dict[int, Answer] = {}
        self.printed_nothing = False  # a cell of the last turn
        self._on_answer = on_answer
        self._submitted: list[tuple[int, Any, list[Any], str | None]] = []
        self._rejections: Counter[int] = Counter()
        self._doubted: set[tuple[int, str]] = set()  # each with the reasons that were given
        gateway.record = trajectory.record
        self.tools = Toolbox(safe, layer, gateway)
        self.tools.question = "\n\n".join(questions)
        self.sandbox = open_sandbox(
            self.tools.by_name(self.final), self.settings.sandbox, self.tools.clock
        )
        about = {
            "model": self.settings.root_model,
            "sub_model": self.settings.sub_model,
            "digest": self.manifest["digest"],
            "hits_have_ids": True,
        }
        trajectory.record("start", version=TRAJECTORY_VERSION, questions=questions, **about)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()
        self.gateway.close()

    @property
    def open(self) -> list[int]:
        return [index for index in range(len(self.questions)) if index not in self.answers]

    def reopen(self) -> None:
        """A person may go on after FINAL."""
        if self.answers:
            self.trajectory.record("reopen")
            self.answers.clear()
            self._rejections.clear()
            self._doubted.clear()

    def final(self, answer: Any, quotes: Any, sql: Any, number: Any) -> bool:
        """The sandbox's FINAL. Returns whether it ends the cell."""
        count = len(self.questions)
        if not isinstance(sql, str | None):
            raise RnsrError("sql= takes the text of one SELECT statement")
        if count > 1 and number not in range(1, count + 1):
            raise RnsrError(f"say which question this answers, with q=1 to q={count}")
        if len(self._submitted) < MOST_REJECTIONS * count:
            self._submitted.append(
                (int(number) - 1 if count > 1 else 0, answer, as_list(quotes), sql)
            )
        return count == 1

    def take_turn(self, reply: str) -> str:
        """Run a reply's cells, and judge what they submit. Returns what to tell the model."""
        self.trajectory.record("reply", text=reply)
        feedback, self.printed_nothing = [], False
        for code in cells_in(reply):
            left = self.gateway.deadline - time.monotonic()
            if left <= 0 or not self.open:
                break
            self.tools.cells += 1
            result = self.sandbox.run(code, min(self.settings.cell_seconds, max(1.0, left)))
            self.trajectory.record("cell", code=code, **asdict(result))
            if result.output or not (result.error or self._submitted):
                shown = result.output.rstrip().replace("</output", "</ output")
                self.printed_nothing |= not shown
                feedback.append(f"<output>\n{shown or '(nothing printed)'}\n</output>")
            verdicts = self._judge()
            feedback += [*verdicts, *[f"Error: {result.error}"] * bool(result.error)]
            if result.error or (verdicts and len(self.questions) == 1):
                break
        told = "\n".join(feedback)
        if len(told) > (room := (1 + len(self.questions)) * MOST_OUTPUT):
            cut = f"[{len(told) - room:,} characters were cut here. Print less.]"
            told = f"{told[: room // 2]}\n{cut}\n{told[-room // 2 :]}"
        return told

    def _judge(self, recovering: bool = False) -> list[str]:
        submitted, self._submitted, verdicts = self._submitted, [], []
        for index, given, quotes, sql in submitted:
            if index in self.answers:
                continue
            text = None if given is None else str(given).encode(errors="replace").decode()
            label = f" for question {index + 1}" * (len(self.questions) > 1)
            try:
                answer = self._checked(index, text, quotes, sql)
                verdicts.append(f"FINAL{label} was accepted.")
            except Unverified as reason:
                self._rejections[index] += 1
                self.trajectory.record("rejected", reason=str(reason))
                verdicts.append(
                    f"FINAL{label} was rejected ({self._rejections[index]} of"
                    f" {MOST_REJECTIONS}): {reason}"
                )
                insists = (index, str(reason)) in self._doubted
                if isinstance(reason, Doubtful) and not insists:
                    self._doubted.add((index, str(reason)))
                    verdicts.append(_HOW_TO_INSIST)
                if self._rejections[index] < MOST_REJECTIONS and not (recovering or insists):
                    continue
                answer = reason.as_answer(text)
            if recovering:
                answer.status = "recovered" if answer.status == "verified" else answer.status
                answer.notes.append("the model left this in a variable, and did not call FINAL")
            self.settle(index, answer)
        return verdicts

    def _checked(self, index: int, text: str | None, quotes: list[Any], sql: str | None) -> Answer:
        if text is not None and (quotes or sql or not _NOT_FOUND.fullmatch(text)):
            from rnsr_query.verify.answer import verify_answer

            return verify_answer(
                self.safe,
                self.questions[index],
                text,
                self.tools.ids.as_quotes(quotes),
                sql,
                self.settings.cell_seconds,
                list(self.tools.ids.calculations.values()),
            )
        if not (searched := list(dict.fromkeys(self.tools.searched))):
            raise Unverified("nothing has been searched yet")
        return Answer(
            None, "not_found", notes=[f"searched: {some(searched, 10)}"], searched=searched[:200]
        )

    def recover(self) -> None:
        """Submit what a model that never called FINAL left in `answer`, `quotes` and `sql`."""
        self.trajectory.record("recover")
        if len(self.questions) == 1 and self.open and self.tools.cells:
            self.sandbox.run(_RECOVER, self.settings.cell_seconds)
            self._judge(recovering=True)

    def settle(self, index: int, answer: Answer) -> None:
        sources = answer.receipt.sources if answer.receipt else []
        used = {c.path for c in answer.citations} | {source.path for source in sources}
        # A few unread pages of another document do not bear on an answer from one or two.
        unread = [
            g["path"]
            for g in self.manifest["unread"]
            if g["status"] != "partial" or g["path"] in used or len(used) not in (1, 2)
        ]
        if unread and answer.status in ("verified", "recovered", "not_found"):
            answer.notes.append(f"not read in full, so something may be missing: {some(unread, 5)}")
        answer.question, answer.digest = self.questions[index], self.manifest["digest"]
        answer.usage = replace(self.gateway.usage)
        answer.trajectory = str(self.trajectory.path) if self.trajectory.path else None
        self.answers[index] = answer
        self.trajectory.record("answer", **asdict(answer))
        if self._on_answer:
            self._on_answer(index, answer)
