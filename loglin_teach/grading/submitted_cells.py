"""Reading a submitted notebook, and putting its cells in the order that nbgrader needs."""

import copy
from collections import Counter
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import is_grade, is_locked

from .. import limits
from ..errors import LoglinError

TABLES = "tables"  # the nbgrader id of the cell that draws the tables, and later holds them
Cell = tuple[str | None, str, str]  # its name in the set, if any; its type; its source


def name_of(cell: Any) -> str | None:
    """A cell's nbgrader id."""
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def with_tables(notebook: Any, tables: str) -> Any:
    """A copy that holds these tables. Their cell is hidden from nbgrader, which knows only the recipe."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if name_of(cell) == TABLES:
            cell.source = tables
            cell.metadata = {"deletable": False, "editable": False}
    return notebook


def read_cells(path: Path, blank: Any) -> list[Cell]:
    """The text of a submission's cells. Outputs, tags and all other metadata are left behind."""
    if path.stat().st_size > limits.SUBMISSION_BYTES:
        raise LoglinError(f"It is over {limits.SUBMISSION_BYTES // 10**6} MB. Clear its outputs.")
    # Jupyter keeps the metadata of a copied cell but not its id. Some other editors do the reverse.
    known = {name: name for cell in blank.cells if (name := name_of(cell))}
    ids = {cell.id: name_of(cell) for cell in blank.cells}
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        return [
            (
                known.get(name_of(cell) or "") or ids.get(cell.get("id")),
                cell.cell_type,
                cell.source.encode(errors="replace").decode(),
            )
            for cell in notebook.cells
        ]
    except Exception:  # nbformat has no one error for a damaged file
        raise LoglinError("It cannot be read as a notebook. Ask for it again.") from None


def is_this_set(cells: list[Cell]) -> bool:
    """Whether any question of the set is there."""
    return any(name not in (None, TABLES) for name, _, _ in cells)


def rebuild(cells: list[Cell], blank: Any, tables: str) -> tuple[Any, list[str]]:
    """The student's work, with their true tables and each test exactly once; and notes on what was odd."""
    originals = {name: cell for cell in blank.cells if (name := name_of(cell))}
    copies = Counter(name for name, _, _ in cells if name)
    notes = [f"Cell {name} was duplicated." for name, count in copies.items() if count > 1]
    lost = [
        name for name, cell in originals.items() if not copies[name] and (is_grade(cell) or name == TABLES)
    ]
    notes += [f"Cell {name} was missing, and was put back." for name in lost]

    # An untouched copy of an answer cell would reset the answers given in the other copy.
    worked = {name for name, _, source in cells if name and source != originals[name].source}
    cells = [
        (name, kind, source)
        for name, kind, source in cells
        if name not in worked or is_locked(originals[name]) or source != originals[name].source
    ]
    last = {name: index for index, (name, _, _) in enumerate(cells)}
    built = [new_code_cell(tables)] if TABLES in lost else []
    for index, (name, kind, source) in enumerate(cells):
        own = new_code_cell(source) if kind == "code" else new_markdown_cell(source)
        if name is None:
            built.append(own)
        elif is_locked(originals[name]):
            true = tables if name == TABLES else originals[name].source
            if kind == "code" and source != true:
                built.append(own)  # it may hold the student's imports or answers
            if name == TABLES:
                built.append(new_code_cell(tables))
            elif index == last[name]:
                built.append(copy.deepcopy(originals[name]))
        elif index == last[name]:
            built.append(copy.deepcopy(originals[name]))
            built[-1].source = source
        else:
            built.append(own)
    built += [copy.deepcopy(originals[name]) for name in lost if name != TABLES]
    return new_notebook(cells=built, metadata=copy.deepcopy(blank.metadata)), notes
