"""From a path, an upload or pasted text to cells. A file is known by how it starts, not by its name."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from .. import limits
from ..errors import Option, TableError
from . import statistical_files
from .arff import SIGN, arff_rows
from .delimited import delimited_sheet
from .printed_blocks import printed_counts
from .raw_sheet import Sheet
from .request import Request
from .workbook import workbook_sheet

TOO_LARGE = "Open it with Polars or DuckDB, and count it with ll.tabulate()."
READERS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": workbook_sheet,
    rb"\$FL[23]@": statistical_files.spss,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": statistical_files.stata,
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|RD[AX][23]\n|X\n\0\0|A\n[23]\n\d{6}\n": statistical_files.r_data,
    rb"PAR1\x15": statistical_files.parquet,
}
REFUSED = {
    rb"\x89PNG": "a PNG picture",
    rb"\xff\xd8\xff": "a JPEG picture",
    rb"GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|\0...ftyp": "a picture or a film",
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*": "a SAS file",
    rb".{0,60}SPSS PORT FILE": "an SPSS portable file",
    rb"SQLite format 3": "an SQLite database",
    rb"....Standard (Jet|ACE) DB": "an Access database",
    rb"\x89HDF": "an HDF5 file",
    rb"MATLAB \d": "a MATLAB file",
    rb"ARROW1|FEA1": "a Feather file",
    rb"\x80[\x02-\x05]|\x93NUMPY": "a Python pickle or array",
    rb"7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "a compressed archive",
}
MARKUP = {r"<!doctype|<html|<table": "a web page", r"<\?xml": "XML", r'\[?\s*\{\s*"|\[\s*\n': "JSON"}


def opened(source: Any, request: Request) -> Sheet | pd.DataFrame:
    """The cells of a file or of pasted text. A format that declares its columns comes as a data frame."""
    content = _content(source)
    limits.check("bytes", len(content), limits.FILE_BYTES, TOO_LARGE)
    if isinstance(content, str):
        return _from_text(content, content, request)
    for start, reader in READERS.items():
        if re.match(start, content, re.DOTALL):
            return reader(content, request)
    for start, name in REFUSED.items():
        if re.match(start, content, re.DOTALL):
            raise TableError(f"This is {name}, which cannot be read. Save it as CSV or xlsx.")
    return _from_text(_decoded(content, request), content, request)


def _content(source: Any) -> str | bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        return source
    if hasattr(source, "read"):
        return source.read(limits.FILE_BYTES + 1)
    if not isinstance(source, str | os.PathLike):
        raise TableError(
            f"Expected a path, pasted text or a pandas table, not {type(source).__name__}. "
            "For another data frame use ll.tabulate(), and for an array ll.Table()."
        )
    path = Path(os.path.expanduser(source))
    try:
        limits.check("bytes", path.stat().st_size, limits.FILE_BYTES, TOO_LARGE)
        if not path.is_file():
            raise TableError(f"{str(source)!r} is not a file. Name a file inside it, if it is a folder.")
        return path.read_bytes()
    except OSError as error:
        mend = "Download it first." if "://" in str(source) else "Check its name and its folder."
        raise TableError(f"Cannot open the file {str(source)[:300]!r}: {error.strerror}. {mend}") from None


def _decoded(content: bytes, request: Request) -> str:
    from bs4 import UnicodeDammit

    if request.encoding:
        try:
            return content.decode(request.encoding)
        except (UnicodeError, LookupError, TypeError) as error:
            raise TableError(f"The file is not {request.encoding!r} ({error}). Try another.") from None
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if content and decoded.contains_replacement_characters:
        raise TableError(
            "This is not text in a usual encoding. If it is text, pass ", Option("encoding"), "."
        )
    if not (used := decoded.original_encoding or "utf").startswith("utf"):
        request.notes.append(f"The text is not UTF-8 and was read as {used.title()}; encoding= changes that.")
    return (decoded.unicode_markup or "") if content else ""


def _from_text(text: str, content: str | bytes, request: Request) -> Sheet | pd.DataFrame:
    if "\0" in text:
        raise TableError("This has NUL characters. Save it as CSV, or name its ", Option("encoding"), ".")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    start = text[:100_000].lstrip()
    if start.startswith("```"):  # pasted with its Markdown fence
        text = re.sub(r"(?m)^[ \t]*```.*", "", text)
    if SIGN.search(start):
        return arff_rows(text, request)
    for opening, name in MARKUP.items():
        if re.match(opening, start, re.IGNORECASE):
            raise TableError(f"This is {name}, not a table. Save the table as CSV or xlsx.")
    printed = printed_counts(text)
    return delimited_sheet(text, content, request) if printed is None else printed
