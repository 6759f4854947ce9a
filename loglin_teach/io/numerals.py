"""Numbers as different countries write them."""

import re
from collections.abc import Iterable

import numpy as np

from ..errors import AmbiguityError
from .request import Request


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(
        rf"[-+−]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.A
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
BRACKETED = re.compile(r"(?<=\d) ?\([\d.,]+ ?%?\)$")  # the percentage in "10 (67%)"
DASHES = {"", "-", "–", "—"}


def is_number(text: str) -> bool:
    """Whether text is a number in either convention."""
    return any(pattern.fullmatch(text) for pattern in PATTERNS.values())


def is_value(text: str) -> bool:
    """Whether text could stand where a count belongs, even if it will be refused there."""
    return text in DASHES or is_number(BRACKETED.sub("", text).removesuffix("%").rstrip())


def parse(texts: Iterable[str], decimal: str) -> np.ndarray:
    """Each text as a number, or NaN."""
    marks = str.maketrans({**dict.fromkeys(".,'’ "), decimal: ".", "−": "-"})
    fits = PATTERNS[decimal].fullmatch
    return np.array([float(text.translate(marks)) if fits(text) else np.nan for text in texts])


def decimal_mark(texts: list[str], where: str, request: Request) -> str:
    """The mark asked for, or else the one under which most of the texts are numbers."""
    if request.decimal:
        return request.decimal
    marked = [text for text in texts if "," in text or "." in text]
    fitting = {mark: [text for text in marked if fits.fullmatch(text)] for mark, fits in PATTERNS.items()}
    if fitting["."] != fitting[","] or not fitting["."]:
        return max(fitting, key=lambda mark: len(fitting[mark]))
    return _for_three_digits(fitting["."], [t for t in texts if t.isdigit() and t != "0"], where, request)


def _for_three_digits(both: list[str], bare: list[str], where: str, request: Request) -> str:
    """Settle the likes of 12,480, which suit ``both`` marks, by the ``bare`` numbers and the format."""
    example, usual = both[0], request.usual_decimal
    mark, other = (",", ".") if "," in example else (".", ",")
    if all(mark in text for text in both):
        if usual == other or _are_thousands(both, bare, usual == mark):
            request.notes.append(f"In {where}, {example!r} was read as {example.replace(mark, '')}.")
            return other
        if usual == mark and not bare:
            return mark
    units = int(parse([example], mark)[0])
    raise AmbiguityError(
        f"In {where}, {example!r} could have a thousands separator or a decimal mark.",
        {
            f"it is {example.replace(mark, '')}": {"decimal": other},
            f"it is {units} and a fraction": {"decimal": mark},
        },
    )


def _are_thousands(both: list[str], bare: list[str], usually_decimals: bool) -> bool:
    """No format writes 12.480 beside 874 as decimals, and only eighths give 1.125 beside 2 and 3."""
    padded = any(text.endswith("0") for text in both)
    eighths = all(text.endswith(("125", "375", "625", "875")) for text in both)
    unlike_decimals = padded or (len(bare) > 1 and not eighths and not usually_decimals)
    return bool(bare) and unlike_decimals and max(map(len, bare)) <= 3
