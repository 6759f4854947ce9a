"""Totals and subtotals, which must not be counted as cases."""

import re

import numpy as np
import pandas as pd

from ..errors import AmbiguityError, listing
from ..tables.checks import decimals_of
from .numerals import is_value
from .raw_sheet import row_text, texts
from .request import Request
from .roles import LONGEST_TABLE

WORDS = (
    "(?:sub-?)?total[est]?|totaal|totaux|gesamt(?:summe|ergebnis)?|insgesamt|sum|summ[ae]|suma|razem"
    "|итого|всего|合計|合计"
)
# Only a total is called this.
SURE = re.compile(rf"(?:(?:grand|row|column|col) )?(?:{WORDS})(?: général| general| geral)?\W*", re.I)
# These may be totals or true levels; the arithmetic decides.
MAYBE = re.compile(
    rf"\(?(?:all|alle|both|overall|tous|todos|ensemble|margin|n)\)?|(?:all|both) .+"
    rf"|(?:{WORDS})\b\W*(?P<after>.+)|(?P<before>.+?)\W+(?:{WORDS}|ergebnis)",
    re.I,
)

MOST_CHECKED = 500  # levels whose arithmetic is tried
Level = tuple[str, str]


def without_totals(labels: pd.DataFrame, counts: pd.Series, request: Request) -> tuple[np.ndarray, bool]:
    """Mark the cells to keep, and say whether the totals account for every cell. Blank counts add nothing."""
    keep = np.ones(len(labels), dtype=bool)
    if request.totals is False:
        return keep, False
    found = _named_like_totals(labels)
    if not found and len(labels) > LONGEST_TABLE:
        return keep, False
    text = labels.astype(object).astype(str).mask(labels.isna(), "")
    found, doubtful = _checked(text, counts, found)
    if doubtful and not request.totals:
        raise _question(doubtful[0], "is named like a total, but is not the sum of the other levels")
    if len(labels) <= LONGEST_TABLE:
        found += _unnamed(text, counts, found, request)
    if found:
        keep = ~_rows(text, found)
        request.notes.append(f"Left out as totals: {listing(f'{name} = {level}' for name, level in found)}.")
    return keep, bool(not doubtful and counts[~keep].notna().any())


def _named_like_totals(labels: pd.DataFrame) -> list[Level]:
    levels = [
        (name, str(level)) for name in labels if len(texts(labels[name])) > 1 for level in texts(labels[name])
    ]
    named = [level for level in levels if SURE.fullmatch(level[1]) or MAYBE.fullmatch(level[1])]
    return named if len(named) < MOST_CHECKED else [level for level in named if SURE.fullmatch(level[1])]


def _checked(text: pd.DataFrame, counts: pd.Series, found: list[Level]) -> tuple[list[Level], list[Level]]:
    """The levels that the arithmetic does not show to be ordinary, and those of them that do not add up."""
    while True:
        verdicts = {level: _adds_up(text, counts, level, found) for level in found}
        plain = [level for level in found if verdicts[level] == "no" and not _is_sure(level, found)]
        if not plain:
            return found, [level for level in found if verdicts[level] != "yes"]
        found = [level for level in found if level != plain[0]]


def total_row(cases: pd.DataFrame) -> str:
    """The label of a last row that totals case rows, if there is one."""
    row = row_text(cases, -1)
    words = [(j, cell) for j, cell in enumerate(row) if not is_value(cell)]
    if min(cases.shape) < 2 or len(words) != 1 or not SURE.fullmatch(words[0][1]):
        return ""
    j, word = words[0]
    return word if (cases.iloc[:, j] == word).sum() == 1 else ""


def _is_sure(level: Level, found: list[Level]) -> bool:
    """Whether a level is a total even if it does not add up. pandas writes "All" on both sides."""
    both_sides = level[1] == "All" and sum(text == "All" for _, text in found) > 1
    return bool(SURE.fullmatch(level[1])) or both_sides


def _question(level: Level, why: str) -> AmbiguityError:
    return AmbiguityError(
        f"The level {level[1]!r} of {level[0]!r} {why}.",
        {"leave it out as a total": {"totals": True}, "keep it as a level": {"totals": False}},
    )


def _rows(text: pd.DataFrame, levels: list[Level]) -> np.ndarray:
    return np.any([np.zeros(len(text), dtype=bool), *(text[name] == level for name, level in levels)], axis=0)


def _adds_up(text: pd.DataFrame, counts: pd.Series, level: Level, found: list[Level]) -> str:
    """Say "yes" if a level's cells are the sums of others, "more" if they are never less, and else "no"."""
    name, word = level
    mine = (text[name] == word).to_numpy() & counts.notna().to_numpy()
    if not mine.any():
        return "yes" if SURE.fullmatch(word) else "no"
    values = counts[mine].to_numpy()
    sums, terms = _sums(text, counts, text[mine].copy(), found)
    known = counts.dropna()
    decimals = decimals_of(known)
    slack = 0.5 * 10.0**-decimals * (terms + 1) if decimals else 0  # each weight was rounded on its own
    if (abs(values - sums) <= slack).all() and (SURE.fullmatch(word) or terms.max() > 1):
        return "yes"
    return "more" if (values >= sums).all() and terms.min() > 1 and len(values) > 1 else "no"


def _sums(text: pd.DataFrame, counts: pd.Series, totals: pd.DataFrame, found: list[Level]) -> np.ndarray:
    """What each of some ``totals`` should come to, and from how many cells."""
    # Where two totals cross, either will do as a check; blanks beside a total mean "every level".
    for other, total in found:
        match = MAYBE.fullmatch(total)
        part = match and (match["after"] or match["before"])
        totals.loc[totals[other] == total, other] = part if part and (text[other] == part).any() else ""
    parts, patterns, figures = ~_rows(text, found), (totals != "").to_numpy(), np.zeros((len(totals), 2))
    for pattern in np.unique(patterns, axis=0):
        keys, these = list(text.columns[pattern]), (patterns == pattern).all(axis=1)
        groups = counts[parts].groupby([text.loc[parts, key] for key in keys] or np.zeros(parts.sum()))
        wanted = totals[these].set_index(keys).index if keys else np.zeros(these.sum())
        figures[these] = groups.agg(["sum", "size"]).reindex(wanted).fillna(0).to_numpy()
    return figures.T


def _unnamed(text: pd.DataFrame, counts: pd.Series, found: list[Level], request: Request) -> list[Level]:
    """Last levels that are the sums of the others, whatever they are called."""
    rest = ~_rows(text, found)
    text, counts = text[rest], counts[rest]
    done = {name for name, _ in found}
    last = [(name, text[name].iloc[-1]) for name in text if name not in done and text[name].nunique() > 2]
    sums = [
        level
        for level in last
        if (counts[text[level[0]] == level[1]] > 0).sum() > 1
        and _adds_up(text, counts, level, [level]) == "yes"
    ]
    # One such level could be chance; two are not.
    if len(sums) == 1 and not request.totals:
        raise _question(sums[0], "is the sum of the other levels")
    return sums
