"""Pick the back end. There is no unconfined one."""

from rnsr_query.errors import require_extra
from rnsr_query.sandbox.base import Sandbox, SandboxUnavailable, Stopwatch, Tools
from rnsr_query.sandbox.cpython import CPythonSandbox


def open_sandbox(tools: Tools, kind: str = "auto", clock: Stopwatch | None = None) -> Sandbox:
    clock = clock or Stopwatch()
    if kind != "monty":
        try:
            return CPythonSandbox(tools, clock)
        except SandboxUnavailable:
            if kind == "cpython":
                raise
    require_extra("monty", "pydantic_monty")
    from rnsr_query.sandbox.monty import MontySandbox

    return MontySandbox(tools, clock)
