"""A model's association graph, and the independences that can be read off it.

Two variables are joined if some term holds both. Two sets of variables are independent given any set that
cuts every path between them. The work is done on plain sets, because each click of the explorer comes here
and importing networkx would hold up the first.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from .patterns import CellTerm


class Outline(NamedTuple):
    """All that a model's graph and words depend on."""

    variables: tuple[str, ...]
    margins: tuple[tuple[str, ...], ...]
    cell_terms: tuple[CellTerm, ...]

    def has(self, term: Iterable[str]) -> bool:
        """Whether the model holds this ordinary term."""
        return any(map(set(term).issubset, self.margins))


def edges(model: Outline) -> list[tuple[str, str]]:
    """The pairs of variables that share a term."""
    terms = [*model.margins, *((*term.variables, *term.by) for term in model.cell_terms)]
    return [(a, b) for a, b in combinations(model.variables, 2) if any(a in t and b in t for t in terms)]


class Graph:
    """The association graph. Every list of variables that it gives is in the table's order."""

    def __init__(self, model: Outline) -> None:
        self.variables = model.variables
        self.near: dict[str, set[str]] = {name: set() for name in model.variables}
        for a, b in edges(model):
            self.near[a].add(b)
            self.near[b].add(a)

    def parts(self, nodes: Iterable[str]) -> list[list[str]]:
        """The connected pieces that these variables fall into, when all others are taken away."""
        pieces: list[set[str]] = []
        for node in nodes:
            joined = [piece for piece in pieces if piece & self.near[node]]
            pieces = [piece for piece in pieces if piece not in joined] + [{node}.union(*joined)]
        ordered = [[name for name in self.variables if name in piece] for piece in pieces]
        return sorted(ordered, key=lambda piece: self.variables.index(piece[0]))

    def boundary(self, part: list[str]) -> tuple[str, ...]:
        """The variables outside a part that are joined to it."""
        return tuple(v for v in self.variables if v not in part and not self.near[v].isdisjoint(part))

    def separators(self, component: list[str]) -> list[tuple[str, ...]]:
        """Sets that cut a connected piece apart, smallest first: the boundaries of what each node misses."""
        found: list[tuple[str, ...]] = []
        for node in component:
            far = [other for other in component if other != node and other not in self.near[node]]
            found += map(self.boundary, self.parts(far))
        return sorted(dict.fromkeys(found), key=len)

    def sides(self, component: list[str], separator: tuple[str, ...]) -> list[list[str]]:
        """The parts that it takes all of ``separator`` to cut off."""
        return [
            part for part in self.parts(set(component) - set(separator)) if self.boundary(part) == separator
        ]
