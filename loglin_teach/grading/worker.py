"""The program inside the sandbox. It reads steps from standard input, and reports a line of JSON for each.

It is given the student's cells and tables, and the names of the answers. The answer key stays outside.
"""

import _thread
import ast
import builtins
import io
import json
import os
import sys
from contextlib import redirect_stdout
from numbers import Real
from threading import Timer
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .. import limits
from ..course.homework.plain_data import to_plain

KEPT_CHARACTERS = 2_000  # of what a test prints


class Shell(InteractiveShell):
    """IPython with no screen, so that a notebook's magics work and its displays cost nothing."""

    def enable_gui(self, gui: Any = None) -> None:
        """Let ``%matplotlib inline`` pass."""

    def ask_exit(self) -> None:
        """Make ``exit()`` an error in its own cell, and no more."""
        raise SystemExit

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Errors are reported by name."""


def run_test(tables: str, test: str, variables: dict[str, Any]) -> dict[str, Any]:
    """Run a test on a copy of the student's variables, with the true tables and imports put back.

    A student who rebinds a table, ``ll`` or ``max`` by accident then cannot change the test. As in nbgrader,
    a test that ends with a number gives that many marks.
    """
    space = {name: value for name, value in variables.items() if not hasattr(builtins, name)}
    body = ast.parse(f"{tables}\n{test}").body
    last = body.pop() if isinstance(body[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(body, []), "<test>", "exec"), space)
        value = (
            eval(compile(ast.Expression(last.value), "<test>", "eval"), space)
            if isinstance(last, ast.Expr)
            else None
        )
    marks = float(value) if isinstance(value, Real) and not isinstance(value, bool) else None
    return {"marks": marks, "printed": printed.getvalue()[:KEPT_CHARACTERS]}


def run_step(shell: Shell, step: dict[str, Any], tables: str) -> dict[str, Any]:
    """Run a cell, record some answers, or run a test."""
    if step["kind"] == "record":
        return {"answers": {name: to_plain(shell.user_ns.get(name)) for name in step["names"]}}
    if step["kind"] == "test":
        return run_test(tables, step["source"], shell.user_ns)
    shell.run_cell(step["source"], silent=True).raise_error()
    return {}


def main() -> None:
    """Run every step, interrupting any that takes too long."""
    job = json.loads(sys.stdin.read())
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # whatever the student prints is dropped
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.RUN_MEMORY_BYTES, limits.RUN_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (limits.RUN_FILE_BYTES, limits.RUN_FILE_BYTES))
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    print("{}", file=reports, flush=True)
    for step in job["steps"]:
        alarm = Timer(step["seconds"], _thread.interrupt_main)
        try:
            alarm.start()
            report = run_step(shell, step, job["tables"])
        except BaseException as error:
            report = {"error": type(error).__name__, "printed": str(error)[:KEPT_CHARACTERS]}
        finally:
            alarm.cancel()
        print(json.dumps(report), file=reports, flush=True)


if __name__ == "__main__":
    main()
