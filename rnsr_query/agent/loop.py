"""The root model writes cells, sees what they print, and ends with FINAL."""

from collections.abc import Callable

from rnsr_query.agent.history import History
from rnsr_query.agent.prompt import question_message, system_prompt
from rnsr_query.agent.run import Run, cells_in
from rnsr_query.errors import BudgetExhausted, ModelError, PromptTooLong
from rnsr_query.verify.result import Answer

MOST_STALLS = 4  # turns in a row that show nothing new
_NO_CODE = (
    "Reply with a fenced ```python block. To answer, call FINAL(answer, quotes=[...]) in one."
)
_CUT_OFF = "\nYour reply was cut off at the length limit, so none of it was run. Write less."
_STALLED = "\nThis shows nothing new. Try something else, or call FINAL with what you have."
_LAST = "\n\nYour next reply is the last. Call FINAL."


def converse(run: Run, on_turn: Callable[[int], None] | None = None) -> list[Answer]:
    try:
        _take_turns(run, on_turn)
    except ModelError as error:
        run.recover()
        for index in run.open:
            run.settle(
                index,
                Answer(
                    None,
                    "budget_exhausted" if isinstance(error, BudgetExhausted) else "error",
                    notes=[str(error)],
                ),
            )
    return [run.answers[index] for index in range(len(run.questions))]


def _take_turns(run: Run, on_turn: Callable[[int], None] | None) -> None:
    instructions = system_prompt(run.safe.db, run.sandbox.limits, run.settings)
    history = History(instructions, question_message(run.questions))
    seen: set[str] = set()
    stalls, turns = 0, run.settings.max_turns
    for turn in range(1, turns + 1):
        if on_turn:
            on_turn(turn)
        reply, cut_off = _next_reply(run, history)
        # With no tag around it, unfinished reasoning looks like a reply, and holds drafts of code.
        finished = "" if cut_off else reply
        if cut_off:
            run.trajectory.record("cut_off", text=reply)
        told, cells = run.take_turn(finished), cells_in(finished)
        if not run.open:
            return
        news = told + "".join(cells) * run.printed_nothing
        stalls = stalls + 1 if news in seen or not cells else 0
        seen.add(news)
        if stalls == MOST_STALLS:
            fault = "cut off" if cut_off else "without code" if reply.strip() else "empty"
            raise BudgetExhausted(
                "the model kept repeating itself" if cells else f"the model's replies were {fault}"
            )
        told = (told + _STALLED * bool(stalls) if cells else _NO_CODE) + _CUT_OFF * cut_off
        if len(run.questions) > 1:
            told += f"\nStill open: {', '.join(str(index + 1) for index in run.open)}."
        history.add(reply or "(nothing)", told + _LAST * (turn == turns - 1))
    raise BudgetExhausted(f"no answer within {turns} turns")


def _next_reply(run: Run, history: History) -> tuple[str, bool]:
    while True:
        try:
            return run.gateway.chat(run.settings.root_model, history.messages())
        except PromptTooLong:
            if not history.shorten():
                raise
