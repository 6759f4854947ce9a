"""From a result to its display in any format."""

import sys
from importlib import import_module
from typing import Any

from . import formats, html
from .describe import tables
from .document import Block

# By class name, so that showing a table does not import the code for everything else.
DESCRIBERS = {
    "Table": "tables.table",
    "Cells": "tables.cells",
    "Results": "tables.results",
    "Model": "fits.model",
    "Fit": "fits.fit",
    "Logit": "fits.logit",
    "Evaluation": "fits.evaluation",
    "ChiSquare": "tests.chi_square",
    "LikelihoodRatio": "tests.likelihood_ratio",
    "Simulation": "tests.simulation",
    "TwoWay": "tests.two_way",
    "Stratified": "tests.stratified",
    "Search": "searches.search",
    "Grouping": "searches.grouping",
}


def describe(result: Any, whole: bool = False) -> list[Block]:
    """The blocks that show a result. Long tables are cut short unless ``whole``."""
    name = next((c.__name__ for c in type(result).__mro__ if c.__name__ in DESCRIBERS), None)
    if name is None:  # classes above the views describe themselves
        return result.blocks()
    module, function = DESCRIBERS[name].split(".")
    return getattr(import_module(f"{__package__}.describe.{module}"), function)(result, whole)


def text(result: Any) -> str:
    """A result as plain text that the console can print."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return formats.text(describe(result)).encode(encoding, "backslashreplace").decode(encoding)


def page(result: Any) -> str:
    """A result as HTML."""
    return html.html(describe(result))


def markdown(result: Any, caption: str = "", digits: int | None = None) -> str:
    """A whole result as Markdown. ``digits`` is for a table of results."""
    return formats.markdown(_whole(result, digits), caption)


def latex(result: Any, caption: str = "", label: str = "", digits: int | None = None) -> str:
    """A whole result as LaTeX. ``digits`` is for a table of results."""
    return formats.latex(_whole(result, digits), caption, label)


def _whole(result: Any, digits: int | None) -> list[Block]:
    return describe(result, whole=True) if digits is None else tables.results(result, True, digits)
