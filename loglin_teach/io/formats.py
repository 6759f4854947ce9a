"""From a path, an upload or pasted text to cells."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from .. import limits
from ..errors import AmbiguityError, Option, TableError
from .arff import SIGN, arff_rows
from .delimited import delimited_sheet
from .raw_sheet import Sheet
from .request import Request

TOO_LARGE = "Open it with Polars or DuckDB, and count it with ll.tabulate()."
ENCODINGS = {
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Japanese": "cp932",
    "Chinese": "gbk",
    "old Mac": "mac_roman",
    "Unicode": "utf-8",
}


def opened(source: Any, request: Request) -> Sheet | pd.DataFrame:
    """The cells of a file or of pasted text. ARFF declares its columns, and comes as a data frame."""
    content = _content(source)
    limits.check("bytes", len(content), limits.FILE_BYTES, TOO_LARGE)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        from .workbook import workbook_sheet

        return workbook_sheet(content, request)
    text = content if isinstance(content, str) else _decoded(content, request)
    if "\0" in text:
        raise TableError(
            "This has NUL characters. Save it as CSV or xlsx, or name its ", Option("encoding"), "."
        )
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if text[:100].lstrip().startswith("```"):  # pasted with its Markdown fence
        text = re.sub(r"(?m)^[ \t]*```.*", "", text)
    if SIGN.search(text[:100_000].replace("\r", "\n")):
        return arff_rows(re.sub(r"\r\n?", "\n", text))
    if text.lstrip()[:20].lower().startswith(("<!doctype", "<html", "<?xml", '{"', '[{"', "{\n", "[\n")):
        raise TableError("This is a web page, XML or JSON, not a table. Save the table as CSV or xlsx.")
    return delimited_sheet(text, content, request)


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
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"PAR1", b"$FL2")):
        raise TableError(
            "This is neither text nor xlsx; it may be an old .xls, compressed, or locked with a password. "
            "Save it as CSV or xlsx."
        )
    if request.encoding:
        try:
            return content.decode(request.encoding)
        except (UnicodeError, LookupError, TypeError) as error:
            raise TableError(
                f"Cannot read the file as {request.encoding!r} ({error}). Try another."
            ) from None
    # These are what Excel writes in Western locales. Text that makes no sense in any of them has no match.
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False).best()
    if match is None:
        raise AmbiguityError(
            "The file's encoding is unclear. Save it as CSV UTF-8, or say which it is.",
            {script: {"encoding": name} for script, name in ENCODINGS.items()},
        )
    if match.encoding == "cp1252":
        request.notes.append("The text is not UTF-8 and was read as Windows-1252; encoding= changes that.")
    return str(match)
