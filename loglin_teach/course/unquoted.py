"""A word for the student whose answer lacks its quotation marks, and so never reaches ``ll.check``."""

from typing import Any

from ..kernel import running_shell


def watch() -> None:
    """In a notebook, follow such a NameError with a note."""
    if shell := running_shell():
        shell.events.register("post_run_cell", explain)


def explain(result: Any) -> None:
    """Say what a NameError in a cell that checks an answer may mean."""
    error = getattr(result, "error_in_exec", None)
    if isinstance(error, NameError) and "ll.check(" in (result.info.raw_cell or ""):
        print(
            f'A choice or a model needs quotation marks, as in answer = "b". If {error.name} comes from an '
            "earlier cell, choose Run ▸ Run All Above Selected Cell."
        )
