"""The chapter notebooks: handing them out, and refreshing their stored outputs."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ..course.exercise_text import chapter_of
from ..course.folder import COURSE_FOLDER, chapters, is_course
from ..course.progress_file import events
from ..errors import LoglinError
from ..resources import folder
from ..safe_writing import write_whole

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def default_folder(here: Path) -> Path:
    """The course that a student working in ``here`` means: the nearest that exists, or else a new one."""
    if is_course(here / COURSE_FOLDER):
        return here / COURSE_FOLDER
    if is_course(here) and here.name != folder("notebooks").name:
        return here
    # The last is where ``python run.py`` puts it, when run in the clone.
    nearby = [place / COURSE_FOLDER for place in (*here.parents, folder("notebooks").parent)]
    return next(filter(is_course, nearby), here / COURSE_FOLDER)


def copy_missing(destination: Path) -> list[Path]:
    """Copy each chapter that the folder lacks, and return the new files. Nothing there is touched."""
    destination.mkdir(parents=True, exist_ok=True)
    missing = [chapter for chapter in chapters() if not os.path.lexists(destination / chapter.name)]
    for chapter in missing:
        write_whole(destination / chapter.name, fresh_copy(chapter))
    return [destination / chapter.name for chapter in missing]


def fresh_copy(chapter: Path) -> bytes:
    """A chapter without its outputs, which would look as if it had been run, and give results away."""
    notebook = json.loads(chapter.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode("utf-8")


def left_off(course: Path) -> str:
    """The notebook that the student last saved or answered a question in, or else the first chapter."""
    for name, _ in reversed(events(course)):
        chapter = chapter_of(name)
        notebook = chapter.name if chapter else Path(name).name
        if re.fullmatch(r"[^-].*\.ipynb", notebook) and (course / notebook).is_file():
            return notebook
    return chapters()[0].name


def refresh(path: Path) -> None:
    """Run a notebook and store tidy outputs. If a cell fails, or the file is saved meanwhile, it is kept."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    stored = path.read_bytes()
    try:
        notebook = nbformat.reads(stored.decode("utf-8"), as_version=4)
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
    content = (nbformat.writes(tidy(notebook)) + "\n").encode("utf-8")
    if not path.exists() or path.read_bytes() != stored:
        raise LoglinError(f"{path.name} was changed while it ran, so it was left as it is. Refresh it again.")
    write_whole(path, content)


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
