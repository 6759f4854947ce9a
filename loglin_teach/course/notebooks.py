"""The chapter notebooks: handing them out, and refreshing their stored outputs."""

import os
from pathlib import Path
from typing import Any

from ..errors import LoglinError
from ..resources import folder
from .files import write_whole

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def chapters() -> list[Path]:
    """The bundled notebooks, in order."""
    return sorted(folder("notebooks").glob("*.ipynb"))


def copy_missing(destination: Path) -> list[Path]:
    """Copy each chapter that the folder lacks, and return the new files. Nothing there is touched."""
    destination.mkdir(parents=True, exist_ok=True)
    missing = [chapter for chapter in chapters() if not os.path.lexists(destination / chapter.name)]
    for chapter in missing:
        write_whole(destination / chapter.name, chapter.read_bytes())
    return [destination / chapter.name for chapter in missing]


def refresh(path: Path) -> None:
    """Run a notebook and store tidy outputs. If a cell fails, the file is left as it was."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    try:
        notebook = nbformat.read(path, as_version=4)
    except ValueError:
        raise LoglinError(f"{path} is not a notebook. Name .ipynb files, or a folder of them.") from None
    client = NotebookClient(
        notebook, kernel_name="python3", record_timing=False, store_widget_state=False, coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )  # fmt: skip
    try:
        client.execute()
    except CellExecutionError as error:
        raise LoglinError(f"{path.name} was left unchanged, because a cell failed.\n{error}") from None
    write_whole(path, (nbformat.writes(tidy(notebook)) + "\n").encode("utf-8"))


def tidy(notebook: Any) -> Any:
    """Remove what belongs to one run. A stored widget view would open as "model not found"."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["kernelspec"] = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook
