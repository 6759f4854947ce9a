"""Excel workbooks."""

import io
import warnings
import zipfile
from datetime import datetime
from itertools import islice
from typing import Any

import openpyxl

from .. import limits
from ..errors import AmbiguityError, LoglinError, TableError, unknown
from ..tables.labelled import label
from .raw_sheet import Sheet, from_rows
from .request import Request

TOO_LARGE = "Save the sheet as CSV."


def workbook_sheet(content: bytes, request: Request) -> Sheet:
    """The cells of the sheet asked for, or of the only visible one that holds a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            unpacked = sum(part.file_size for part in archive.infolist())
            limits.check("bytes once unpacked", unpacked, limits.WORKBOOK_BYTES, TOO_LARGE)
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            rows = _read(content, request)
    except LoglinError:
        raise
    except Exception as error:  # a damaged workbook can fail in any way
        raise TableError(
            f"This is not a readable xlsx file ({error}). Save it again as xlsx or CSV."
        ) from None
    return from_rows(rows, ".", request.missing)


def _read(content: bytes, request: Request) -> list[list[str]]:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    name = _chosen({sheet.title: sheet for sheet in book.worksheets}, request)
    rows = _rows(book[name])
    if any(cell and cell.startswith("=") for row in rows for cell in row):
        # A formula stands for its stored result. Without one, it is most likely a label such as "=1+1".
        results = _rows(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name])
        for row, stored in zip(rows, results, strict=True):
            row[:] = [old if new is None else new for old, new in zip(row, stored, strict=True)]
    return [[cell or "" for cell in row] for row in rows]


def _chosen(sheets: dict[str, Any], request: Request) -> str:
    names = list(sheets)
    if request.sheet is not None:
        if label(request.sheet) in sheets:
            return label(request.sheet)
        if isinstance(request.sheet, int) and 0 <= request.sheet < len(names):
            return names[request.sheet]
        raise TableError(unknown("sheet", request.sheet, names))
    widths = {name: _width(sheet) for name, sheet in sheets.items() if sheet.sheet_state == "visible"}
    # A cover sheet has one column of prose.
    found = [name for name in widths if widths[name] > 1] or [name for name in widths if widths[name]]
    if len(found) > 1:
        raise AmbiguityError(
            "Several sheets hold data.", {f"sheet {name}": {"sheet": name} for name in found}
        )
    name = (found or names)[0]
    if len(names) > 1:
        request.notes.append(f"Read the sheet {name!r}.")
    return name


def _width(sheet: Any) -> int:
    sheet.reset_dimensions()
    return max((len(row) - row.count(None) for row in islice(sheet.values, 100)), default=0)


def _rows(sheet: Any) -> list[list[Any]]:
    sheet.reset_dimensions()  # the stated size is often wrong
    rows: list[list[Any]] = []
    width = 1
    for row in sheet.iter_rows():
        width = max(width, len(row))
        limits.check("spreadsheet cells", width * (len(rows) + 1), limits.WORKBOOK_CELLS, TOO_LARGE)
        rows.append([_text(cell) for cell in row])
    return rows


def _text(cell: Any) -> str | None:
    value = cell.value
    if value is None:
        return "" if cell.data_type == "str" else None  # a formula whose result is empty text
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if cell.data_type == "n" and "%" in (cell.number_format or ""):
        return f"{100 * value:g}%"
    text = label(value)
    # A fourth decimal keeps a true number from being taken for thousands.
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text
