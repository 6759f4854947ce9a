"""SVG shapes. Lines and text take the page's own colour unless given one, and so suit both themes.

Keyword arguments become attributes, with underscores as hyphens.
"""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from itertools import starmap

INK = "currentColor"
HAIR = 1e-6  # pixels; added before rounding, so that ties do not depend on the machine


def _n(value: float) -> str:
    return f"{value + HAIR:.1f}"


def attributes(given: dict[str, object]) -> str:
    """Attributes as markup, each after a space."""
    return "".join(starmap(_attribute, given.items()))


@lru_cache(maxsize=2048, typed=True)  # a few styles recur in every picture
def _attribute(name: str, value: object) -> str:
    return f' {name.replace("_", "-")}="{escape(str(value))}"'


def text(x: float, y: float, words: str, anchor: str = "middle", angle: int = 0, **more: object) -> str:
    """Text centred vertically on y. ``anchor`` is "start", "middle" or "end"."""
    if anchor != "middle":
        more["text_anchor"] = anchor
    if angle:
        more["transform"] = f"rotate({-angle} {_n(x)} {_n(y)})"
    return f'<text x="{_n(x)}" y="{_n(y + 3.8)}"{attributes(more)}>{escape(words)}</text>'


def rect(x: float, y: float, width: float, height: float, **more: object) -> str:
    """A rectangle from its top left corner."""
    return f'<rect x="{_n(x)}" y="{_n(y)}" width="{_n(width)}" height="{_n(height)}"{attributes(more)}/>'


def circle(x: float, y: float, radius: float, **more: object) -> str:
    """A circle."""
    return f'<circle cx="{_n(x)}" cy="{_n(y)}" r="{_n(radius)}"{attributes(more)}/>'


def line(points: Iterable[tuple[float, float]], stroke: str = INK, **more: object) -> str:
    """A line through points."""
    through = " ".join(f"{_n(x)},{_n(y)}" for x, y in points)
    return f'<polyline points="{through}"{attributes({"fill": "none", "stroke": stroke} | more)}/>'


def path(steps: str, **more: object) -> str:
    """A path, for drawing many shapes of one style as one element."""
    return f'<path d="{steps}"{attributes(more)}/>'


def stroke(points: Iterable[tuple[float, float]]) -> str:
    """The steps of a line through points, for ``path``."""
    return "M" + " ".join(f"{_n(x)} {_n(y)}" for x, y in points)
