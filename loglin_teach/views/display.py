"""From a result to its display in any format."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from . import formats, html
from .document import Block

Describer = Callable[[Any, bool], list[Block] | None]  # None for a result that is not of its kinds


def _describers() -> Iterator[Describer]:
    """Each is imported only when those before it have passed, so showing a fit does not wait for pandas."""
    from .describe import tables

    yield tables.describe
    from .describe import fits

    yield fits.describe
    from .describe import tests

    yield tests.describe
    from .describe import result_tables

    yield result_tables.describe
    from .describe import logits

    yield logits.describe
    from .describe import classical

    yield classical.describe
    from .describe import searches

    yield searches.describe


def describe(result: Any, whole: bool = False) -> list[Block]:
    """The blocks that show a result. Long tables are cut short unless ``whole``."""
    if hasattr(type(result), "blocks"):  # widgets and exercises describe themselves
        return result.blocks()
    for describer in _describers():
        if (blocks := describer(result, whole)) is not None:
            return blocks
    raise TypeError(f"A {type(result).__name__} has no display.")


def text(result: Any) -> str:
    """A result as plain text that the console can print."""
    return printable(formats.text(describe(result)))


def printable(words: str) -> str:
    """Text with an escape for each character that the console lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return words.encode(encoding, "backslashreplace").decode(encoding)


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
    if digits is None:
        return describe(result, whole=True)
    from .describe.result_tables import results

    return results(result, True, digits)
