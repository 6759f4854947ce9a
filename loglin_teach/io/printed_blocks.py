"""Counts that R prints in layers, and that pandas prints for ``value_counts``."""

import re

import numpy as np
import pandas as pd

from ..errors import TableError
from .printed_tables import PRINTED, by_position, cut
from .statistical_files import cells_frame

LAYER = re.compile(r"^ *, , (.*?)\s*$", re.MULTILINE)
FOOTER = re.compile(r"^(?:Name: (?P<name>.+?), )?(?P<cut>Length: \d+, )?dtype: \w+\s*\Z", re.MULTILINE)


def printed_counts(text: str) -> pd.DataFrame | None:
    """One row a cell, if the text is one of those."""
    if len(text) > PRINTED:
        return None
    if LAYER.match(text.lstrip()):
        return _layers(LAYER.split(text)[1:])
    footer = FOOTER.search(text)
    return _value_counts(text[: footer.start()], footer) if footer else None


def _layers(parts: list[str]) -> pd.DataFrame:
    frames = []
    for title, block in zip(parts[::2], parts[1::2], strict=True):
        rows = by_position(block)
        across = rows.pop(0)[1] if len(rows[0]) < len(rows[-1]) else "column"
        (down, *levels), *body = rows
        grid = {down or "row": [row[0] for row in body], across: levels}
        named = re.findall(r"(?:^|, )(.*?) ?= (.*?)(?=, [^,]*= |$)", title) or [("layer", title)]
        layer = {name or f"layer {i + 1}": [level] for i, (name, level) in enumerate(named)}
        frames.append(cells_frame(grid | layer, np.array([row[1:] for row in body])).astype(object))
    cells = pd.concat(frames, ignore_index=True)
    for name in cells.columns[:-1]:
        cells[name] = pd.Categorical(cells[name], cells[name].dropna().unique(), ordered=True)
    return cells


def _value_counts(text: str, footer: re.Match[str]) -> pd.DataFrame:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    counts = [re.search(r" {3,}([\d.]+)$", line) for line in lines]
    if footer["cut"] or not lines or not all(counts[1:]):
        raise TableError("This printout leaves out some counts. Pass the counts, not their printout.")
    labels = cut([line[: n.start()] if n else line for line, n in zip(lines, counts, strict=True)], gap=2)
    names = [footer["name"] or "label"] if counts[0] else labels.pop(0)  # older versions print no header
    if not labels or len(names) != len(labels[0]):
        raise TableError("This printout does not name its variables. Pass the counts, not their printout.")
    cells = pd.DataFrame(labels, columns=names).replace("", None).ffill()
    heading = {"proportion": "proportion"}.get(footer["name"], "count")
    cells[heading] = [n[1] for n in filter(None, counts)]
    return cells
