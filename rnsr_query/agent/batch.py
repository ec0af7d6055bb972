"""Many questions: several to a loop, and none paid for twice."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

import msgspec

from rnsr_query.agent.loop import converse
from rnsr_query.agent.run import Run
from rnsr_query.agent.trajectory import Trajectory
from rnsr_query.errors import ModelError, RnsrError
from rnsr_query.format.csv_files import csv_bytes, read_records
from rnsr_query.format.files import private_folder, write_atomically
from rnsr_query.format.lookups import digests_of_these_files
from rnsr_query.models.budget import Usage
from rnsr_query.settings import Settings
from rnsr_query.verify.marking import is_right
from rnsr_query.verify.result import Answer

CHECKPOINT_VERSION = 1
QUESTIONS_A_LOOP = 8
_SCALED = ("max_turns", "max_seconds", "max_sub_calls", "max_dollars", "max_tokens")
_SPENT = ("calls", "sub_calls", "input_tokens", "output_tokens", "dollars")
_COLUMNS = {"id": ["id", "question_id"], "expected": ["expected", "expected_answer", "answer"]}


class Answerer(Protocol):
    """What a batch needs of a corpus."""

    @property
    def manifest(self) -> dict[str, Any]: ...

    def ask(self, question: str, *, settings: Settings) -> Answer: ...

    def recheck(self, answer: Answer) -> tuple[list[str], list[str]]: ...

    def start_run(
        self, questions: list[str], settings: Settings, on_answer: Callable[[int, Answer], None]
    ) -> Run: ...


class Checkpoint:
    """What is known of each question, for one corpus and one model. The last word on it counts.

    An answer from an earlier version of the very same files stands if its evidence still holds.
    """

    def __init__(self, path: Path, corpus: Answerer, settings: Settings) -> None:
        model, (digest, *earlier) = settings.root_model, digests_of_these_files(corpus.manifest)
        self._about = {"version": CHECKPOINT_VERSION, "digest": digest, "model": model}
        self._caps = [getattr(settings, name) for name in _SCALED]
        self.answers: dict[str, Answer] = {}
        self.done: set[str] = set()
        lines = (
            path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        )  # a kill may cut the last
        try:
            for entry in map(json.loads, lines):
                if entry["version"] > CHECKPOINT_VERSION:
                    raise RnsrError(f"{path} is from a later version; upgrade rnsr-docdb")
                if entry["model"] == model and entry["digest"] in (digest, *earlier):
                    answer = msgspec.convert(entry["answer"], Answer)
                    if entry["digest"] != digest and not _still_holds(answer, corpus):
                        continue
                    may_now_fit = (
                        answer.status == "budget_exhausted" and entry["caps"] != self._caps
                    )
                    self._note(answer, entry["done"] and not may_now_fit)
        except (ValueError, KeyError, TypeError) as error:
            raise RnsrError(
                f"{path} is not a checkpoint; move it, or choose another --output"
            ) from error
        write_atomically(path, b"".join(line + b"\n" for line in lines), durable=True)
        self._log = Trajectory(path)

    def _note(self, answer: Answer, done: bool) -> None:
        self.answers[answer.question] = answer
        self.done |= {answer.question} if done else set()

    def save(self, answer: Answer, done: bool) -> None:
        self._note(answer, done)
        self._log.record("answer", **self._about, done=done, caps=self._caps, answer=asdict(answer))


def _still_holds(answer: Answer, corpus: Answerer) -> bool:
    return answer.status == "not_found" or not corpus.recheck(answer)[0]


def answer_csv(
    corpus: Answerer,
    questions: Path,
    folder: Path,
    settings: Settings,
    progress: Callable[[int, int], None],
) -> dict[str, Any]:
    from filelock import FileLock

    rows = [
        row
        for row in read_records(questions, {"question": ["question", "questions"]}, _COLUMNS)
        if row["question"]
    ]
    if not rows:
        raise RnsrError(f"{questions} has no questions")
    if questions.resolve() == (folder / "answers.csv").resolve():
        raise RnsrError(f"{questions} would be written over; choose another --output")
    with FileLock(private_folder(folder) / ".lock"):
        checkpoint = Checkpoint(folder / "checkpoint.jsonl", corpus, settings)
        wanted = list(dict.fromkeys(row["question"] for row in rows))
        try:
            fresh = [question for question in wanted if question not in checkpoint.answers]
            for start in range(0, len(fresh) if settings.root_model else 0, QUESTIONS_A_LOOP):
                progress(len(checkpoint.done.intersection(wanted)), len(wanted))
                _ask(corpus, fresh[start : start + QUESTIONS_A_LOOP], settings, checkpoint)
            for question in wanted:
                if question not in checkpoint.done:
                    progress(len(checkpoint.done.intersection(wanted)), len(wanted))
                    _ask(corpus, [question], settings, checkpoint)
        except BaseException:
            if checkpoint.done:  # else an earlier job's results are worth more
                _write(rows, checkpoint.answers, folder)
            raise
        return _write(rows, checkpoint.answers, folder)


def _ask(
    corpus: Answerer, questions: list[str], settings: Settings, checkpoint: Checkpoint
) -> None:
    if not settings.root_model:
        checkpoint.save(corpus.ask(questions[0], settings=settings), done=True)
        return
    factor = 1 + (len(questions) - 1) / 2
    caps = {
        name: type(getattr(settings, name))(getattr(settings, name) * factor) for name in _SCALED
    }
    earlier = {
        question: checkpoint.answers.get(question, Answer(None, "error")).usage
        for question in questions
    }

    def save(index: int, answer: Answer) -> None:
        usage = _combined(earlier[answer.question], answer.usage, 1 / len(questions))
        had_its_turn = len(questions) == 1 and answer.status != "error" and answer.usage.calls > 0
        is_done = answer.status == "verified" or had_its_turn
        checkpoint.save(replace(answer, usage=usage), is_done)

    with corpus.start_run(questions, replace(settings, **caps), on_answer=save) as run:
        answers = converse(run)
    for index, answer in enumerate(answers):  # now that the loop's whole cost is known
        save(index, replace(answer, usage=run.gateway.usage))
    if len(questions) == 1 and not run.gateway.usage.calls:
        raise ModelError(f"{answers[0].notes[0]}; run this again to go on from here")


def _combined(earlier: Usage, new: Usage, share: float) -> Usage:
    counts = [getattr(earlier, name) + round(getattr(new, name) * share) for name in _SPENT[:-1]]
    dollars = (
        None
        if earlier.dollars is None or new.dollars is None
        else round(earlier.dollars + new.dollars * share, 8)
    )
    return Usage(counts[0], counts[1], counts[2], counts[3], dollars)


def _write(rows: list[dict[str, str]], answers: dict[str, Answer], folder: Path) -> dict[str, Any]:
    table, marks = [], []
    for number, row in enumerate(rows, 1):
        answer = answers.get(row["question"]) or Answer(
            None, "error", notes=["it has not been asked yet"]
        )
        cited = [
            f'{c.path}, page {c.page}: "{" ".join(c.quote.split())}"' for c in answer.citations
        ]
        cited += [
            f"{s.path}, page {', '.join(map(str, s.pages))}"
            for s in (answer.receipt.sources if answer.receipt else ())
        ]
        line: dict[str, Any] = {
            "id": row.get("id") or number,
            "question": row["question"],
            "answer": answer.answer,
            "status": answer.status,
        }
        line |= {
            "citations": "\n".join(dict.fromkeys(cited))[:30_000],
            "sql": answer.receipt and answer.receipt.sql,
            "notes": "\n".join(answer.notes),
        }
        line |= {name: getattr(answer.usage, name) for name in _SPENT[2:]}
        if "expected" in row:
            marks += [is_right(answer, row["expected"])] if row["expected"] else []
            line |= {"expected": row["expected"], "correct": marks[-1] if row["expected"] else None}
        table.append(line)
    asked = [
        answers[question]
        for question in dict.fromkeys(row["question"] for row in rows)
        if question in answers
    ]
    total = Usage()
    for answer in asked:
        total = _combined(total, answer.usage, 1)
    summary: dict[str, Any] = {
        "questions": len(rows),
        "statuses": dict(Counter(line["status"] for line in table)),
    }
    summary |= {name: getattr(total, name) for name in _SPENT[2:]}
    summary |= (
        {"scored": len(marks), "accuracy": round(sum(marks) / len(marks), 4)} if marks else {}
    )
    write_atomically(
        folder / "answers.csv",
        csv_bytes([list(table[0]), *(list(line.values()) for line in table)]),
    )
    write_atomically(
        folder / "answers.jsonl", b"".join(msgspec.json.encode(answer) + b"\n" for answer in asked)
    )
    write_atomically(folder / "summary.json", json.dumps(summary, indent=2).encode())
    return summary
