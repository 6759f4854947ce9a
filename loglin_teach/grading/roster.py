"""The class list, and how an id is written in a file's name."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from .. import limits
from ..errors import LoglinError, listing, unknown
from ..io.formats import opened
from ..io.raw_sheet import Sheet
from ..io.request import Request

ID_HEADER = re.compile(
    r"(student|user|sis ?user|sis ?login|login|net)? ?id( ?number)?|student ?(number|no)|user ?name|login"
    r"|matri[ck]\w*( ?(number|nummer|no|nr))?|matrícula|(candidate|registration|roll) ?(number|no)"
    r"|num[eé]ro( d)? [eé]tudiant|studentnummer|学号|学籍番号|학번"
)
MOST_TITLES = 10
LAST_RESORT = re.compile(r"e ?mail( address)?|students?|names?")


def folded(text: str) -> str:
    """Text as file systems compare it: some ignore case, and some store an accent apart from its letter."""
    return unicodedata.normalize("NFC", text.casefold())


def file_stem(name: str, student: str) -> str:
    """The name of a student's file for a set. It is safe on every system, and no two ids share it.

    >>> file_stem("hw1", "Zoë K"), file_stem("hw1", "../a")
    ('hw1_Zoë K', 'hw1_..%2Fa')
    """
    letters = unicodedata.normalize("NFC", student)
    return f"{name}_" + "".join(c if c.isalnum() else quote(c, safe=" @") for c in letters)


def read_roster(path: Path, column: str | None, say: Callable[[str], None]) -> list[str]:
    """The ids in a roster, as text and in order."""
    rows = [row for row in _rows(path) if any(row)]
    # A gradebook's export may have a few lines of titles above its header.
    headers = [i for i, row in enumerate(rows[:MOST_TITLES]) if any(_heads_ids(cell, column) for cell in row)]
    rows = rows[min(headers, default=0) :]
    position, rows = _id_column(rows, column) if rows else (0, [])
    seen: dict[str, tuple[str, list[str]]] = {}
    for row in rows:
        if not (student := "".join(row[position : position + 1])):
            say(f"Skipped a row with no id: {listing(filter(None, row), 3)}.")
        elif not student.isprintable() or len(file_stem("", student).encode()) > limits.STUDENT_ID_BYTES:
            raise LoglinError(f"The id {student[:40]!r} cannot name a file. Shorten or retype it in {path}.")
        elif seen.setdefault(folded(student), (student, row))[1] != row:
            raise LoglinError(
                f"Two rows of {path} have the id {student!r}, ignoring case. Keep or change one."
            )
    if not seen:
        raise LoglinError(f"There are no ids in {path}. List one a line.")
    return [student for student, _ in seen.values()]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", " ", heading).strip().casefold()


def _heads_ids(cell: str, column: str | None) -> bool:
    return bool(ID_HEADER.fullmatch(_plain(cell))) if column is None else cell == column


def _rows(path: Path) -> list[list[str]]:
    sheet = opened(path, Request(decimal=","))  # with a decimal comma, no column is read as numbers
    if not isinstance(sheet, Sheet):
        raise LoglinError(f"{path} is not a roster. Save the class list as CSV or xlsx.")
    return sheet.body(0).astype(object).fillna("").to_numpy().tolist()


def _id_column(rows: list[list[str]], column: str | None) -> tuple[int, list[list[str]]]:
    """Where the ids stand, and the rows below the header, if there is one."""
    if column is not None:
        if column not in rows[0]:
            raise LoglinError(unknown("column", column, rows[0]))
        return rows[0].index(column), rows[1:]
    header = [_plain(cell) for cell in rows[0]]
    for pattern in (ID_HEADER, LAST_RESORT):
        if matches := [position for position, cell in enumerate(header) if pattern.fullmatch(cell)]:
            break
    if len(matches) == 1:
        return matches[0], rows[1:]
    if not any(cell for row in rows for cell in row[1:]):
        _require_no_header([row[0] for row in rows])
        return 0, rows
    raise LoglinError(
        f"The roster starts with {listing(rows[0])}. Name the header of its ids with --id-column."
    )


def _require_no_header(ids: list[str]) -> None:
    """Ask if the first entry is a word and all the rest have digits, since it may be a heading."""
    first, *rest = (any(map(str.isdigit, entry)) for entry in ids)
    if rest and all(rest) and not first:
        raise LoglinError(
            f"The roster's first line, {ids[0]!r}, is unlike the ids below it. If it is a heading, name it "
            'with --id-column. If it is a student, add a line above it that says "id".'
        )
