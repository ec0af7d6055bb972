"""Monty, an interpreter for a subset of Python, wherever CPython cannot be confined."""

import ast
import re
from contextlib import ExitStack

from pydantic_monty import Monty, MontyError, MontyRuntimeError, MontySyntaxError

from rnsr_query.sandbox.base import (
    MOST_MEMORY,
    MOST_OUTPUT,
    RESTARTED,
    CellResult,
    Stopwatch,
    Tools,
    capped,
    prelude,
    serve,
)

# Monty reads r"\1m" in a replacement as a group called "1m", and silently puts in nothing.
_GROUP_THEN_LETTER = re.compile(r"\\\d[A-Za-z_]")


class MontySandbox:
    limits = (
        "It is a subset of Python: re, json, math and datetime work; there is no yield, no class"
        " inheritance, no pandas, files or network; pass a lambda, not a method, as key=."
    )

    def __init__(self, tools: Tools, clock: Stopwatch) -> None:
        self._tools, self._clock = tools, clock
        self._seconds = self._allowed = 0.0
        self._stack = ExitStack()

    def _start(self, seconds: float) -> None:
        self.close()
        pool = self._stack.enter_context(Monty(max_processes=1))
        session = pool.checkout(
            limits={
                "max_feed_duration_secs": seconds,
                "max_memory": MOST_MEMORY,
                "max_suspensions": 2**31,
                "max_total_sleep_secs": seconds,
            }
        )
        self._session = self._stack.enter_context(session)
        self._seconds, self._allowed = seconds, float("inf")
        self._session.feed_run(prelude(), external_lookup={"_ask_parent": self._serve})

    def _serve(self, request: str) -> str:
        # Monty's own clock stops while the parent works.
        if self._clock.elapsed > self._allowed:
            raise TimeoutError
        return serve(self._tools, request)

    def run(self, code: str, seconds: float) -> CellResult:
        if "sub" in code and (wrong := _GROUP_THEN_LETTER.search(code)):
            return CellResult("", f"Write \\g<{wrong[0][1]}> in place of {wrong[0][:2]} here.")
        if not self._seconds:
            self._start(seconds)
        self._allowed = seconds
        self._clock.restart()
        kept, length, error = "", 0, None

        def collect(stream: str, text: str) -> None:
            nonlocal kept, length
            kept, length = kept + text[: max(0, MOST_OUTPUT - length)], length + len(text)

        try:
            lookup = {"_ask_parent": self._serve}
            value = self._session.feed_run(
                _without_doc_subscripts(code), external_lookup=lookup, print_callback=collect
            )
            if value is not None:
                collect("stdout", f"{value!r}\n")
        except (MontyRuntimeError, MontySyntaxError) as raised:
            cause = raised.exception()
            if isinstance(cause, TimeoutError | MemoryError):
                return self._lost(seconds)
            error = None if isinstance(cause, SystemExit) else f"{type(cause).__name__}: {cause}"
        except MontyError:
            return self._lost(seconds)
        return CellResult(capped(kept, length), error and capped(error, 0))

    def _lost(self, seconds: float) -> CellResult:
        self.close()
        return CellResult(
            "", f"The cell ran for more than {seconds:g} s, or out of memory. {RESTARTED}"
        )

    def close(self) -> None:
        self._seconds = 0.0
        self._stack.close()


class _DocSubscripts(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        reads_doc = getattr(node.value, "id", None) == "doc" and isinstance(node.ctx, ast.Load)
        if reads_doc and not isinstance(node.slice, ast.Slice):
            return ast.Call(ast.Name("_item"), [node.value, node.slice], [])
        return node


def _without_doc_subscripts(code: str) -> str:
    """Monty cannot call the parent from `__getitem__`, so `doc[x]` becomes a plain call."""
    try:
        return ast.unparse(_DocSubscripts().visit(ast.parse(code))) if "doc[" in code else code
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
