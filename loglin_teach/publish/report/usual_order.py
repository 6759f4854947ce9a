"""The order in which readers expect the levels of common scales and of numeric bands."""

import re
from collections.abc import Sequence
from math import inf

from ...tables.table import Table

STRONGLY = "strongly|completely|totally|definitely|very|extremely"
MIDDLE = r"neither.*|neutral|undecided|unsure|no opinion|mixed"
SOMEWHAT = "somewhat|slightly|fairly|tend to"


def _two_sided(no: str, yes: str) -> list[str]:
    def side(word: str) -> list[str]:
        return [rf"({SOMEWHAT}) {word}|{word} somewhat", word, rf"({STRONGLY}) {word}|{word} strongly"]

    return [*reversed(side(no)), MIDDLE, *side(yes)]


# A scale is a pattern for each step, lowest first. A level takes the first step that it matches whole.
SCALES = [
    _two_sided("(dis|un)satisfied", "satisfied"),
    _two_sided("oppose", "(support|favou?r)"),
    *(_two_sided(f"dis{word}", word) for word in ("agree", "approve")),
    *(_two_sided(f"un{word}", word) for word in ("likely", "important", "happy")),
    ["not at all.*", "not (very|too|so) .*", "slightly.*|a little.*", "(somewhat|fairly|moderately|pretty).*",
     "very.*|a lot", "extremely.*"],
    ["never", "rarely|seldom", "occasionally", "sometimes", "often|frequently", "usually", "always"],
    ["never", "yearly", "monthly", "weekly", "daily"],
    ["very (poor|bad)", "poor|bad", "fair|average", "good", "very good", "excellent"],
    ["none", "very low", "low|mild", "medium|middle|moderate", "high|severe", "very high"],
    ["none|no (formal )?(schooling|qualifications?)", "primary.*", "(less than|some) high school.*",
     "secondary.*|high school.*", "some college.*|associate.*", "(bachelor|college|university|tertiary).*",
     "(master|postgraduate|graduate).*", "doctora.*|phd"],
]  # fmt: skip
OFF_THE_SCALE = re.compile(
    r"(do not|don.?t) know|not (sure|applicable|stated)|prefer not.*|refused|no answer|other|n/?a"
)
NUMBER = re.compile(r"\d+(?:[,. ]\d{3}(?!\d))*(?:[.,]\d+)?k?")
BELOW = re.compile(r"<|≤|under|below|less|fewer|up to|younger")
# What is left of a band once its numbers are taken out.
BAND = re.compile(
    rf"([\W_]|{BELOW.pattern}|to|over|above|more|than|or|and|older|plus|years?|yrs|hours?|eur|usd)*"
)


def in_usual_order(table: Table) -> Table:
    """The table, with an order for each variable that has none and whose levels make a known scale."""
    orders = {name: usual_order(levels) for name, levels in table.levels.items() if name not in table.ordered}
    return table.reorder({name: levels for name, levels in orders.items() if levels})


def usual_order(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, with answers such as "don't know" last, or None if they make no scale.

    >>> usual_order(["$100,000 or more", "Refused", "$25,000 to $99,999", "Under $25,000"])
    ['Under $25,000', '$25,000 to $99,999', '$100,000 or more', 'Refused']
    """
    plain = {level: level.casefold().replace("_", " ") for level in levels}
    steps = [level for level in levels if not OFF_THE_SCALE.fullmatch(plain[level])]
    for scale in [*SCALES, None]:
        ranks = {
            level: _band(plain[level]) if scale is None else _step(plain[level], scale) for level in steps
        }
        if len(steps) > 1 and inf not in ranks.values():
            return sorted(levels, key=lambda level: ranks.get(level, inf))
    return None


def _step(level: str, scale: list[str]) -> float:
    return next((step for step, pattern in enumerate(scale) if re.fullmatch(pattern, level)), inf)


def _band(level: str) -> float:
    """Where a band starts. One that is open below comes just before the number that it names."""
    first = NUMBER.search(level)
    if first is None or not BAND.fullmatch(NUMBER.sub("", level)):
        return inf
    digits = re.sub(r"[,. ](?=\d{3}(?!\d))", "", first[0]).replace(",", ".")
    start = float(digits.removesuffix("k")) * (1000 if digits.endswith("k") else 1)
    start = -start if re.match(r"[(\[]?[-−]\d", level) else start
    return start - 1e-6 if BELOW.search(level[: first.start()]) else start
