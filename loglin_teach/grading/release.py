"""Making each student's version of a set."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import nbformat

from ..errors import LoglinError, listing
from ..safe_writing import write_whole
from .assignment import Assignment
from .class_folder import Folder, Record
from .roster import file_stem, folded
from .student_tables import tables_cell
from .submitted_cells import with_tables


def release(folder: Folder, source: Path, students: list[str], say: Callable[[str], None]) -> None:
    """Write a notebook for each student. Tables already given out, and files edited since, are kept."""
    assignment = Assignment(source)
    name, out = assignment.name, folder.root / "release" / assignment.name
    record = folder.record(name) or Record(assignment.recipe)
    if record.recipe != assignment.recipe:
        raise LoglinError(
            f"The tables cell of {name} has changed since its release. If no student has the set yet, delete "
            f"{folder.record_path(name)} and {out}. Otherwise undo the change, or give the set a new name."
        )
    folder.keep(source)
    secret = folder.secret()
    known = {folded(student): student for student in record.tables}
    students = [known.get(folded(student), student) for student in students]
    for student in students:
        if student not in record.tables:
            record.tables[student] = tables_cell(record.recipe, secret, name, student)
    assignment.prove(record.tables[students[0]])

    folder.save(name, record)
    out.mkdir(parents=True, exist_ok=True)
    edited = []
    for student in students:
        path = out / f"{file_stem(name, student)}.ipynb"
        content = (nbformat.writes(with_tables(assignment.blank, record.tables[student])) + "\n").encode()
        digest = sha256(content).hexdigest()
        if path.exists() and sha256(path.read_bytes()).hexdigest() not in (
            digest,
            record.written.get(student),
        ):
            edited.append(path.name)
            continue
        write_whole(path, content)
        record.written[student] = digest
    folder.save(name, record)
    say(f"Released {name} for {len(students)} students ({listing(students, 3)}) in {out}")
    if edited:
        say(f"Kept {len(edited)} edited files as they were: {listing(edited)}. Delete one to have it remade.")
    say(f"Give each student their own file only. Keep the rest of {folder.root} private, and back it up.")
