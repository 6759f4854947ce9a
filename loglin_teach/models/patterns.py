"""Terms that are patterns over cells, such as a diagonal or a product of scores."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from ..errors import ModelError, listing
from ..tables.labelled import Levels

Patterns = Iterable[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class CellTerm:
    """A pattern of one ``kind`` over ``variables``, with parameters of its own at each level of ``by``."""

    kind: str
    variables: tuple[str, ...]
    by: tuple[str, ...] = ()
    scores: tuple[tuple[str, tuple[float, ...]], ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()

    @property
    def scored(self) -> tuple[str, ...]:
        """The variables whose order of levels matters to this term."""
        return tuple(self.variables[place] for place in KINDS[self.kind].scored)

    def margins(self) -> list[tuple[str, ...]]:
        """The ordinary terms that this one brings with it."""
        if self.kind == "unidiff":
            return [(name, self.variables[2]) for name in self.variables[:2]]
        if KINDS[self.kind].replaces_main_effects:
            return [self.by]
        return [(name, *self.by) for name in self.variables]

    def patterns(self, levels: Levels) -> Patterns:
        """Each parameter's name and covariate, over the rows and columns of ``variables``."""
        rows, columns = levels[self.variables[0]], levels[self.variables[-1]]
        kind = KINDS[self.kind]
        i = np.arange(len(rows))[:, None]
        # Matching by label keeps the diagonal right when the two variables list their levels differently.
        j = np.array([rows.index(c) for c in columns] if kind.square else range(len(columns)))[None, :]
        u, v = (np.array(dict(self.scores).get(name, range(len(levels[name]))), dtype=float)
                for name in (self.variables[0], self.variables[-1]))  # fmt: skip
        # Centring leaves the slopes alone, and keeps scores such as years from swamping the main effects.
        return kind.patterns(
            Positions(i, j, (u - u.mean())[:, None], v - v.mean(), rows, columns, self.groups)
        )

    def check(self, levels: Levels, ordered: frozenset[str]) -> None:
        """Refuse a table that this term does not suit."""
        row, column = self.variables[0], self.variables[-1]
        if KINDS[self.kind].square and (odd := set(levels[row]) ^ set(levels[column])):
            raise ModelError(
                f"A {self.kind} model needs a square table, where {row!r} and {column!r} share their labels, "
                f"but only one of them has {listing(sorted(odd))}. Rename levels with "
                f'table.merge({column!r}, {{"new": "old"}}), or keep the shared ones with table.slice().'
            )
        for name in self.scored:
            if name not in ordered and name not in dict(self.scores):
                raise ModelError(
                    f"A {self.kind} model uses the order of the levels of {name!r}, and none was declared. "
                    f"Put them in order with table.reorder({name!r}, [{listing(levels[name], 20)}])."
                )


class Positions(NamedTuple):
    """What a pattern is drawn from: positions i and j, centred scores u and v, and the labels."""

    i: np.ndarray
    j: np.ndarray
    u: np.ndarray
    v: np.ndarray
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]


def _diagonal(g: Positions) -> Patterns:
    return ((name, (g.i == k) & (g.j == k)) for k, name in enumerate(g.rows))


def _corners(g: Positions) -> Patterns:
    last = len(g.rows) - 1
    cells = dict.fromkeys([(0, 1), (1, 0), (last - 1, last), (last, last - 1)] if last else [])
    return ((f"{g.rows[a]} → {g.rows[b]}", (g.i == a) & (g.j == b)) for a, b in cells)


def _crossings(g: Positions) -> Patterns:
    return ((f"{g.rows[k]} | {g.rows[k + 1]}", (g.i <= k) != (g.j <= k)) for k in range(len(g.rows) - 1))


def _pairs(g: Positions) -> Patterns:
    low, high = np.minimum(g.i, g.j), np.maximum(g.i, g.j)
    pairs = combinations(range(len(g.rows)), 2)
    return ((f"{g.rows[a]} ↔ {g.rows[b]}", (low == a) & (high == b)) for a, b in pairs)


def _symmetry(g: Positions) -> Patterns:
    yield from islice(_diagonal(g), 1, None)
    yield from _pairs(g)


def _row_effects(g: Positions) -> Patterns:
    return ((name, (g.i == k) * g.v) for k, name in enumerate(g.rows) if k)


def _column_effects(g: Positions) -> Patterns:
    return ((name, g.u * (g.j == k)) for k, name in enumerate(g.columns) if k)


def _groups(g: Positions) -> Patterns:
    grid = np.array(g.groups)
    return ((str(name), grid == name) for name in dict.fromkeys(grid.flat) if name)


class Kind(NamedTuple):
    """One sort of cell term. ``meaning`` and ``symbol`` take the variables as {0}, {1} and {2}."""

    patterns: Callable[[Positions], Patterns]
    meaning: str
    symbol: str
    square: bool = False
    scored: tuple[int, ...] = ()
    arity: int = 2
    replaces_main_effects: bool = False
    multiplicative: bool = False


KINDS = {
    "diagonal": Kind(
        _diagonal, "each cell where {0} equals {1} has a parameter of its own", "δᵢ I(i = j)", square=True
    ),
    "corners": Kind(
        _corners,
        "each move between the first two levels, or between the last two, has a parameter of its own",
        "γᵢⱼ I(corner)",
        square=True,
        scored=(0,),
    ),
    "crossings": Kind(
        _crossings,
        "each boundary between levels that lies between {0} and {1} multiplies the count by its own factor",
        "Σ vₖ I(k is crossed)",
        square=True,
        scored=(0,),
    ),
    "quasi_symmetry": Kind(
        _pairs,
        "the association of {0} and {1} is the same in both directions, though their margins may differ",
        "ψᵢⱼ (= ψⱼᵢ)",
        square=True,
    ),
    "symmetry": Kind(
        _symmetry,
        "swapping the levels of {0} and {1} leaves the expected count unchanged",
        "ψᵢⱼ (= ψⱼᵢ)",
        square=True,
        replaces_main_effects=True,
    ),
    "uniform_association": Kind(
        lambda g: [("", g.u * g.v)],
        "one slope links the scores of {0} and {1}, so equal steps in both scores have equal odds ratios",
        "β uᵢ vⱼ",
        scored=(0, 1),
    ),
    "row_effects": Kind(_row_effects, "each level of {0} has its own slope along {1}", "μᵢ vⱼ", scored=(1,)),
    "column_effects": Kind(
        _column_effects, "each level of {1} has its own slope along {0}", "uᵢ νⱼ", scored=(0,)
    ),
    "linear": Kind(
        lambda g: [("", g.u)],
        "the log count moves in a straight line along {0}",
        "β uᵢ",
        scored=(0,),
        arity=1,
        replaces_main_effects=True,
    ),
    "groups": Kind(_groups, "each chosen group of {0} × {1} cells has a parameter of its own", "δ(group)"),
    "rc1": Kind(
        lambda g: [],
        "{0} and {1} are linked along one dimension, with scores estimated from the data",
        "φ μᵢ νⱼ",
        multiplicative=True,
    ),
    "rc2": Kind(
        lambda g: [],
        "{0} and {1} are linked along two dimensions, with scores estimated from the data",
        "Σₘ φₘ μᵢₘ νⱼₘ",
        multiplicative=True,
    ),
    "rc_homogeneous": Kind(
        lambda g: [],
        "{0} and {1} are linked along one dimension, with one set of estimated scores for both",
        "φ μᵢ μⱼ",
        square=True,
        multiplicative=True,
    ),
    "unidiff": Kind(
        lambda g: [],
        "{0} and {1} have one pattern of association, whose strength differs by {2}",
        "φₖ ψᵢⱼ",
        arity=3,
        multiplicative=True,
    ),
}

# The names that a formula may use, and the kinds that each stands for.
NAMES = {name: (name,) for name in KINDS} | {
    "quasi_independence": ("diagonal",),
    "corners": ("diagonal", "corners"),
    "linear_by_linear": ("uniform_association",),
    "quasi_uniform_association": ("diagonal", "uniform_association"),
    "row_column_effects": ("row_effects", "column_effects"),
}


def square_pairs(levels: Levels) -> list[tuple[str, str]]:
    """The pairs of variables that have the same labels."""
    return [(a, b) for a, b in combinations(levels, 2) if set(levels[a]) == set(levels[b])]
