"""Numbers as different countries write them."""

import re
from collections.abc import Iterable

import numpy as np

from .request import AmbiguityError


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(
        rf"[-+−]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.A
    )


PATTERNS = {".": _pattern(".", ",\xa0\u202f\u2009"), ",": _pattern(",", ".\xa0\u202f\u2009")}
DASHES = {"", "-", "–", "—"}


def is_number(text: str) -> bool:
    """Whether text is a number in either convention."""
    return any(pattern.fullmatch(text) for pattern in PATTERNS.values())


def is_value(text: str) -> bool:
    """Whether text could stand where a count belongs, even if it will be refused there."""
    return text in DASHES or is_number(text.removesuffix("%").rstrip())


def parse(texts: Iterable[str], decimal: str) -> np.ndarray:
    """Each text as a number, or NaN."""
    marks = str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f\u2009"), decimal: ".", "−": "-"})
    fits = PATTERNS[decimal].fullmatch
    return np.array([float(text.translate(marks)) if fits(text) else np.nan for text in texts])


def decimal_mark(texts: list[str], where: str, usual: str | None) -> str:
    """The mark under which most of the texts are numbers. ``usual`` is the one that the format implies."""
    marked = [text for text in texts if "," in text or "." in text]
    fitting = {mark: [text for text in marked if fits.fullmatch(text)] for mark, fits in PATTERNS.items()}
    both = fitting["."]
    if both != fitting[","] or not both:
        return max(fitting, key=lambda mark: len(fitting[mark]))
    # All that is left is the likes of 12,480: one mark and three digits.
    mark, other = (",", ".") if "," in both[0] else (".", ",")
    bare = any(text.isdigit() and text != "0" for text in texts)
    if all(mark in text for text in both):
        if bare and any(text.endswith("0") for text in both):
            return other  # no format writes 12.480 beside 874 as decimals
        if usual and (usual == other or not bare):
            return usual
    example = both[0]
    raise AmbiguityError(
        f"In {where}, {example!r} could have a thousands separator or a decimal mark.",
        {
            f"it is {example.replace(mark, '')}": {"decimal": other},
            f"it is between {int(example.split(mark)[0])} and {int(example.split(mark)[0]) + 1}": {
                "decimal": mark
            },
        },
    )
