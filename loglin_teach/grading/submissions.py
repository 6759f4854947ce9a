"""Whose file is whose. Only the names of files and folders are used, never what a notebook says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from ..errors import LoglinError, listing
from .roster import folded


@dataclass
class Sorted:
    """Each student's files, and the reason why each other notebook has no owner."""

    owned: dict[str, list[Path]] = field(default_factory=dict)
    unowned: dict[Path, str] = field(default_factory=dict)


def sort_files(folder: Path, students: Iterable[str], name: str) -> Sorted:
    """Match every file under ``folder`` to the students of the set called ``name``."""
    if not folder.is_dir():
        raise LoglinError(f"{folder} is not a folder. Put the submissions in one, unzipped.")
    ids = {folded(student): student for student in students}
    found = Sorted()
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith(".") or part == "__MACOSX" for part in parts):
            continue
        owners = _owners([*parts[:-1], path.stem], ids, folded(name))
        if len(owners) == 1:
            found.owned.setdefault(owners[0], []).append(path)
        elif is_notebook(path):
            why = f"Its name fits {listing(owners)}." if owners else "Its name holds no id from the roster."
            found.unowned[path] = f"{why} Put it in a folder named with the student's id."
    if not found.unowned and not any(is_notebook(p) for paths in found.owned.values() for p in paths):
        raise LoglinError(f"There are no notebooks in {folder}. Name the folder of submissions, unzipped.")
    return found


def is_notebook(path: Path) -> bool:
    """Whether the file is named as a notebook."""
    return path.suffix.lower() == ".ipynb"


def _owners(parts: list[str], ids: dict[str, str], name: str) -> list[str]:
    """The ids in a path. The outermost part that is exactly an id settles it, if no part above disagrees."""
    owners: set[str] = set()
    for part in map(folded, parts):
        rest = part.removeprefix(f"{name}_")
        # A browser adds " (1)" to a second download, and that 1 is nobody's id.
        bare = re.sub(r" ?\(\d+\)$", "", rest)
        if exact := next((text for text in (unquote(rest), rest, unquote(bare)) if text in ids), None):
            return sorted(owners | {ids[exact]})
        text = unquote(bare).replace(name, "/")
        owners |= {
            student
            for key, student in ids.items()
            if key in text and re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", text)
        }
    return sorted(owners)
