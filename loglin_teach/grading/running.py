"""nbgrader's execution step, made to survive loops, floods of output and dead kernels."""

from math import ceil
from subprocess import DEVNULL
from time import monotonic
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution

from ..course.homework import marks

OUTPUT_CHARACTERS = 1_000_000  # kept from one cell
OUTPUTS = 100


class Run(Execute):
    """Runs one submission. A cell that takes the kernel down is left out, and the notebook starts again."""

    deadline: float

    def __init__(self, tables: str, cell_seconds: int, notebook_seconds: int, **options: Any) -> None:
        super().__init__(
            shutdown_kernel="immediate", store_widget_state=False, record_timing=False, kernel_name="python3",
            timeout_func=self._seconds, **options,
        )  # fmt: skip
        self.tables, self.cell_seconds, self.notebook_seconds = tables, cell_seconds, notebook_seconds
        self.left_out: dict[int, str] = {}
        self.notes: list[str] = []

    def _seconds(self, cell: Any) -> int:
        left = max(1, ceil(self.deadline - monotonic()))
        # The tables cell is ours, and its imports can be slow on a busy computer.
        return left if cell.source == self.tables else min(left, self.cell_seconds)

    def setup_kernel(self, **options: Any) -> Any:
        """Keep what the student's code prints off the instructor's terminal."""
        return super().setup_kernel(stdout=DEVNULL, stderr=DEVNULL, **options)

    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> Any:
        """Run until a pass reaches the end. Each failed pass leaves out one more cell."""
        self.deadline = monotonic() + self.notebook_seconds
        while True:
            self.notes, self.index = [], -1
            try:
                return super().preprocess(nb, resources)
            except (DeadKernelError, CellTimeoutError) as error:
                if self.index < 0:
                    raise
                died = isinstance(error, DeadKernelError)
                self.left_out[self.index] = "ended the kernel" if died else "could not be interrupted"

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        """Run one cell. One that is not run gets an error, since nbgrader gives a silent test full marks."""
        if cell.cell_type != "code":
            return cell, resources
        self.index, self.kept = index, 0
        label = cell.metadata.get("nbgrader", {}).get("grade_id", index + 1)
        if index in self.left_out or monotonic() > self.deadline:
            why = f"The notebook ran past {self.notebook_seconds} seconds, and the rest of it was not run."
            if index in self.left_out:
                why = f"Cell {label} {self.left_out[index]}, and was left out."
            cell.outputs = [new_output("error", ename="NotRun", evalue=why, traceback=[why])]
            self.notes.append(why)
            return cell, resources
        source = cell.source
        if is_grade(cell) and not is_solution(cell):
            module = f"__import__('importlib').import_module({marks.__name__!r})"
            cell.source = f"{module}.run_apart({self.tables!r}, {source!r}, get_ipython().user_ns)"
        try:
            super().preprocess_cell(cell, resources, index)
        finally:
            cell.source = source
        if errors := [output.ename for output in cell.outputs if output.output_type == "error"]:
            what = "ran out of time" if "CellTimeoutError" in errors else f"raised {errors[0]}"
            self.notes.append(f"Cell {label} {what}.")
        return cell, resources

    def on_cell_executed(self, **details: Any) -> None:
        """Blame ``exit()`` on its own cell. The kernel only goes a moment later."""
        if any(p["source"] == "ask_exit" for p in details["execute_reply"]["content"].get("payload", [])):
            raise DeadKernelError("exit")
        super().on_cell_executed(**details)

    def output(self, outs: list[Any], msg: dict[str, Any], display_id: str | None, cell_index: int) -> Any:
        """Drop a flood of output as it arrives. Errors and results carry the marks, so they are kept."""
        if msg["msg_type"] in ("stream", "display_data"):
            self.kept += len(str(msg["content"]))
            if self.kept > OUTPUT_CHARACTERS or len(outs) > OUTPUTS:
                return None
        return super().output(outs, msg, display_id, cell_index)
