"""The confined CPython child. It is run as a script, and imports only the standard library."""

import ast
import ctypes
import io
import json
import os
import resource
import struct
import sys
import traceback
from typing import Any

# No file can be opened once confined, so these are all the modules that a cell can import.
MODULES = (
    "bisect calendar collections copy csv dataclasses datetime decimal difflib fractions functools"
    " heapq itertools json math operator pprint random re statistics string textwrap time typing"
    " unicodedata _strptime"
)
_CALLS = (
    "read write mmap munmap mremap mprotect brk madvise futex rt_sigaction rt_sigprocmask"
    " rt_sigreturn clock_gettime gettimeofday clock_nanosleep getrandom exit exit_group"
)
# The audit architecture, then the number of each of the calls above.
_MACHINES = {
    "x86_64": (
        0xC000003E,
        0, 1, 9, 11, 25, 10, 12, 28, 202, 13, 14, 15, 228, 96, 230, 318, 60, 231,
    ),
    "aarch64": (
        0xC00000B7,
        63, 64, 222, 215, 216, 226, 214, 233, 98, 134, 135, 139, 113, 169, 115, 278, 93, 94,
    ),
}  # fmt: skip
_LANDLOCK_CREATE, _LANDLOCK_RESTRICT, _EVERY_FILE_ACCESS = 444, 446, (1 << 13) - 1
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _REFUSE, _KILL = 0x7FFF0000, 0x00050001, 0x80000000


def confine(memory: int) -> None:
    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: Any, *arguments: Any) -> int:
        words = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
        result: int = function(*words)
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    architecture, *allowed = _MACHINES[os.uname().machine]
    assert len(allowed) == len(_CALLS.split()) and sys.maxsize > 2**32
    for limit, most in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CORE, 0)):
        resource.setrlimit(limit, (most, most))
    call(libc.prctl, _SET_PDEATHSIG, 9, 0, 0, 0)
    call(libc.prctl, _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    ruleset = call(libc.syscall, _LANDLOCK_CREATE, struct.pack("Q", _EVERY_FILE_ACCESS), 8, 0)
    call(libc.syscall, _LANDLOCK_RESTRICT, ruleset, 0)
    os.close(ruleset)
    program = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, architecture), (_RETURN, 0, 0, _KILL)]
    program.append((_LOAD, 0, 0, 0))
    program += [(_JUMP_IF_EQUAL, len(allowed) - n, 0, number) for n, number in enumerate(allowed)]
    program += [(_RETURN, 0, 0, _REFUSE), (_RETURN, 0, 0, _ALLOW)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    call(libc.prctl, _SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


class Output(io.TextIOBase):
    def __init__(self, most: int) -> None:
        self.kept, self.length, self.most = "", 0, most

    def write(self, text: str) -> int:
        self.kept += text[: max(0, self.most - self.length)]
        self.length += len(text)
        return len(text)


def run_cell(code: str, names: dict[str, Any]) -> str | None:
    """Run code as a notebook would, showing the value of a last expression. Returns its error."""
    try:
        tree = ast.parse(code, "<cell>")
        last = tree.body[-1] if tree.body else None
        shown = ast.Expression(last.value) if isinstance(last, ast.Expr) else None
        exec(compile(ast.Module(tree.body[: -1 if shown else None], []), "<cell>", "exec"), names)
        if shown and (value := eval(compile(shown, "<cell>", "eval"), names)) is not None:
            print(repr(value))
    except SystemExit:
        pass
    except BaseException as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == "<cell>"]
        return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
    return None


def main() -> None:
    memory, most_output = map(int, sys.argv[1:])
    for module in MODULES.split():
        __import__(module)
    os.environ.clear()
    sys.path.clear()
    incoming, outgoing = sys.stdin.buffer, sys.stdout.buffer
    sys.stdin = io.StringIO()
    confine(memory)

    def exchange(kind: str, text: str) -> str:
        outgoing.write(f"{kind} {text}\n".encode())
        outgoing.flush()
        return incoming.readline().decode() or os._exit(0)

    names = {"__name__": "__main__", "_ask_parent": lambda text: exchange("call", text)}
    result: list[Any] = ["", 0, None]
    while True:
        code, is_prelude = json.loads(exchange("done", json.dumps(result)))
        sys.stdout = sys.stderr = output = Output(most_output)
        if is_prelude:
            exec(compile(code, "<prelude>", "exec"), names)
        else:
            error = run_cell(code, names)
            result = [output.kept, output.length, error and error[:most_output]]


if __name__ == "__main__":
    main()
