"""Pick the back end. There is no unconfined one."""

from rnsr_query.sandbox.base import Sandbox, SandboxUnavailable, Tools
from rnsr_query.sandbox.cpython import CPythonSandbox


def open_sandbox(tools: Tools, kind: str = "auto") -> Sandbox:
    if kind != "monty":
        try:
            return CPythonSandbox(tools)
        except SandboxUnavailable:
            if kind == "cpython":
                raise
    from rnsr_query.sandbox.monty import MontySandbox

    return MontySandbox(tools)
