"""Running a notebook's steps in the sandbox, and surviving loops, floods of output and crashes."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import Empty, Queue
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic
from typing import IO, Any

from .. import limits
from ..errors import LoglinError
from .run_order import RunStep
from .sandbox import Sandbox
from .source_format import TABLES

WORKER = f"{__package__}.worker"
START_SECONDS = 120  # for Python and the tables' imports, which are slow on a busy computer
GRACE_SECONDS = 2  # for an interrupted cell to stop
LONGEST_NAME = 40  # characters, of an error's name

Report = dict[str, Any]


@dataclass
class RunResult:
    """The worker's report on each question that it reached, by id, and notes on what went wrong."""

    reports: dict[str, Report] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Runner:
    """Where notebooks are run, and for how long."""

    sandbox: Sandbox
    cell_seconds: float = 30
    notebook_seconds: float = 300

    def run(self, steps: list[RunStep], tables: str) -> RunResult:
        """Run until a pass reaches the end. A step that ends the worker is left out of the next pass."""
        steps = list(steps)
        left_out: list[str] = []
        deadline = monotonic() + self.notebook_seconds
        while True:
            result, failed = self._one_pass(steps, tables, deadline)
            if failed is None:
                return RunResult(result.reports, list(dict.fromkeys(left_out + result.notes)))
            index, how = failed
            left_out.append(f"Cell {steps.pop(index).label} {how}, and was left out.")

    def _seconds(self, step: RunStep) -> float:
        return START_SECONDS if step.label == TABLES else self.cell_seconds

    def _one_pass(
        self, steps: list[RunStep], tables: str, deadline: float
    ) -> tuple[RunResult, tuple[int, str] | None]:
        """What was reported, and which step ended the worker if one did."""
        result = RunResult()
        job = {
            "tables": tables,
            "steps": [step._asdict() | {"seconds": self._seconds(step)} for step in steps],
        }
        with self._worker(job) as reports:
            for index, step in enumerate(steps):
                try:
                    wait = min(self._seconds(step) + GRACE_SECONDS, deadline - monotonic())
                    report = reports.get(timeout=max(wait, 0))
                except Empty:
                    if monotonic() < deadline:
                        return result, (index, "could not be interrupted")
                    result.notes.append(
                        f"The notebook ran past {self.notebook_seconds:g} seconds, and the rest was not run."
                    )
                    break
                if report is None:
                    return result, (index, "ended Python")
                if step.kind != "cell":
                    result.reports[step.label] = report
                if "error" in report:
                    error = str(report["error"])[:LONGEST_NAME]
                    what = "ran out of time" if error == "KeyboardInterrupt" else f"raised {error}"
                    result.notes.append(f"Cell {step.label} {what}.")
        return result, None

    @contextmanager
    def _worker(self, job: dict[str, Any]) -> Iterator[Queue[Report | None]]:
        """Start a worker on a job. It, and all that it started, is ended afterwards."""
        reports: Queue[Report | None] = Queue()
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            worker = subprocess.Popen(
                self.sandbox.command("-m", WORKER),
                cwd=scratch,
                env=self.sandbox.environment(scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                Thread(
                    target=_converse, args=(worker.stdin, worker.stdout, job, reports), daemon=True
                ).start()
                ready = None
                with suppress(Empty):
                    ready = reports.get(timeout=START_SECONDS)
                if ready is None:
                    raise LoglinError("Python did not start to run it. Check the installation.")
                yield reports
            finally:
                if hasattr(os, "killpg"):
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(worker.pid, signal.SIGKILL)
                worker.kill()
                worker.wait()


def _converse(to_worker: IO[bytes], from_worker: IO[bytes], job: dict[str, Any], reports: Queue[Any]) -> None:
    """Send the job and pass on a report for each step. Anything else that comes back ends the talk."""
    with from_worker, suppress(OSError, ValueError, RecursionError):
        with to_worker:
            to_worker.write(json.dumps(job).encode())
        for _ in range(1 + len(job["steps"])):
            report = json.loads(from_worker.readline(limits.RUN_REPORT_BYTES))
            if not isinstance(report, dict):
                break
            reports.put(report)
    reports.put(None)
