"""SPSS, Stata, R and Parquet files. Each is read by one library, which the ``formats`` extra installs."""

import bz2
import gzip
import io
import lzma
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..errors import AmbiguityError, LoglinError, TableError, unknown
from ..tables.columns import FEW_CODES
from ..tables.labelled import label
from .raw_sheet import check_entries, is_alphabetical
from .request import Request

PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}
R_STARTS = (b"RDX", b"RDA", b"X\n", b"A\n")


@contextmanager
def library(module: str, kind: str) -> Iterator[Any]:
    """The library that reads this ``kind`` of file, with its failures turned into refusals."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and classes, which do not matter here
            yield import_module(module)
    except ImportError:
        needed = module.partition(".")[0].replace("_", "-")
        raise TableError(
            f'Reading {kind} needs {needed}. Add it with: pip install "loglin-teach[formats]"'
        ) from None
    except LoglinError:
        raise
    except Exception as error:  # a damaged file can fail in any way
        raise TableError(f"This is not a readable {kind} ({error}). Save it again, or as CSV.") from None


def chosen(what: str, names: list[str], likely: list[str], request: Request) -> str:
    """The sheet or object asked for, or else the only ``likely`` one."""
    request.sheets = names if len(names) > 1 else []
    if request.sheet is not None:
        if label(request.sheet) in names:
            return label(request.sheet)
        if isinstance(request.sheet, int) and 0 <= request.sheet < len(names):
            return names[request.sheet]
        raise TableError(unknown(what, request.sheet, names))
    if len(likely) > 1:
        raise AmbiguityError(f"Several {what}s hold data.", {f"{what} {n}": {"sheet": n} for n in likely})
    name = (likely or names)[0]
    if len(names) > 1:
        request.notes.append(f"Read the {what} {name!r}.")
    return name


def spss(content: bytes, _: Request) -> pd.DataFrame:
    """A .sav file's cases. Values that it declares missing are missing."""
    with library("pyreadstat", "SPSS file") as readstat:
        return _with_labels(readstat.read_sav, content)


def stata(content: bytes, _: Request) -> pd.DataFrame:
    """A .dta file's cases."""
    with library("pyreadstat", "Stata file") as readstat:
        return _with_labels(readstat.read_dta, content)


def _with_labels(read: Any, content: bytes) -> pd.DataFrame:
    about = read(io.BytesIO(content), metadataonly=True)[1]
    check_entries(about.number_rows or 0, about.number_columns)
    frame = read(io.BytesIO(content))[0]
    for name, words in about.variable_value_labels.items():
        codes = sorted(frame[name].dropna().unique())
        names = [words.get(code) or label(code) for code in codes]
        # Two codes may share a label, as the middle points of a scale often do.
        names = [f"{n} ({label(c)})" if names.count(n) > 1 else n for c, n in zip(codes, names, strict=True)]
        # A measurement with a label or two, such as 99 for "refused", is still a measurement.
        is_scale = sum(code not in words for code in codes) <= FEW_CODES
        frame[name] = pd.Categorical(frame[name], codes, ordered=is_scale).rename_categories(names)
    return frame


def parquet(content: bytes, _: Request) -> pd.DataFrame:
    """A Parquet file's rows."""
    with library("pyarrow.parquet", "Parquet file") as arrow:
        file = arrow.ParquetFile(io.BytesIO(content))
        check_entries(file.metadata.num_rows, file.metadata.num_columns)
        return file.read().to_pandas()


def r_data(content: bytes, request: Request) -> pd.DataFrame:
    """The data frame or table in an .rds or .rda file."""
    with library("rdata", "R file") as rdata:
        if packing := PACKED.get(content[:2]):
            content = packing.open(io.BytesIO(content)).read(limits.FILE_BYTES + 1)
            limits.check("bytes once unpacked", len(content), limits.FILE_BYTES, "Save fewer columns.")
        if not content.startswith(R_STARTS):
            raise TableError("This is a compressed file. Unpack it first.")
        several = content.startswith(b"RD")
        parsed = rdata.parser.parse_data(content, extension=".rda" if several else ".rds")
        for _, stored in _pairs(parsed.object) if several else [("", parsed.object)]:
            _name_dimensions(stored)
        classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "factor": _factor, "ftable": _flat_table}
        found = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
        objects = {str(name): value for name, value in found.items()} if several else {"": found}
        likely = [name for name, value in objects.items() if hasattr(value, "to_xarray") or _is_table(value)]
        return _r_frame(objects[chosen("object", list(objects), likely, request)], request)


def _pairs(node: Any) -> Iterator[tuple[bytes, Any]]:
    """The names and values in one of R's linked lists."""
    while node is not None and node.tag is not None:
        yield (node.tag.referenced_object or node.tag).value.value, node.value[0]
        node = node.value[1]


def _name_dimensions(stored: Any) -> None:
    """``table(x, y)`` leaves every dimension's name blank, and the library needs them to differ."""
    dimensions = dict(_pairs(stored.attributes)).get(b"dimnames")
    names = dict(_pairs(dimensions.attributes)).get(b"names") if dimensions else None
    for i, name in enumerate(names.value if names else ()):
        name.value = name.value or f"dim_{i}".encode()


def _factor(codes: Any, attributes: Mapping[str, Any]) -> pd.Categorical:
    """The alphabetical order that R gives by default declares nothing."""
    levels = [str(level) for level in attributes["levels"]]
    return pd.Categorical.from_codes(np.ma.filled(codes, 0) - 1, levels, ordered=not is_alphabetical(levels))


def _flat_table(counts: np.ndarray, attributes: Mapping[str, Any]) -> Any:
    levels = {**attributes["row.vars"], **attributes["col.vars"]}
    return import_module("xarray").DataArray(counts.reshape([*map(len, levels.values())]), levels, [*levels])


def _is_table(value: Any) -> bool:
    return hasattr(value, "coords") and value.dtype.kind in "iuf"


def _r_frame(value: Any, request: Request) -> pd.DataFrame:
    if isinstance(value, pd.DataFrame):
        return value
    if not _is_table(value):
        raise TableError("This R file holds no data frame, nor a table with labels. Save one of those.")
    usual = {"dim_0": "row", "dim_1": "column", "dim_2": "layer"}
    levels = {usual.get(name, str(name)): value[name].to_numpy() for name in value.dims}
    request.count = "Freq"
    return cells_frame(levels, value.to_numpy())


def cells_frame(levels: Mapping[str, Sequence[Any]], counts: np.ndarray) -> pd.DataFrame:
    """A table as one row a cell, with its levels in their declared order."""
    cells = pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(index=False)
    for name in cells:
        cells[name] = pd.Categorical(cells[name], cells[name].dropna().unique(), ordered=True)
    return cells.assign(Freq=counts.ravel())
