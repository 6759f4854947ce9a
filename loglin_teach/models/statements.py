"""A model stated as an equation and in plain words."""

from collections.abc import Container, Iterable
from math import comb
from typing import TYPE_CHECKING

from .cell_terms import KINDS, CellTerm

if TYPE_CHECKING:
    from .model import Model

MOST_CLAUSES = 6


def and_list(names: Iterable[str]) -> str:
    """Join names as a sentence would."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def equation_terms(model: "Model") -> list[tuple[str, str]]:
    """Each term of the equation for log μ, as a symbol and its superscript."""
    letters = model.initials
    above = ["".join(map(letters.__getitem__, t)) if letters else "×".join(t) for t in model.terms]
    patterns = [KINDS[t.kind].symbol + (f" by {and_list(t.by)}" if t.by else "") for t in model.cell_terms]
    return [("λ", ""), *(("λ", name) for name in above), *((symbol, "") for symbol in patterns)]


def in_words(model: "Model", binary: Container[str] = ()) -> str:
    """The model's claims, as one sentence in the table's own names.

    "Within each department" reads well, but "within each sold" does not, so ``binary`` ones get "level of".
    """
    if not model.margins and not model.cell_terms:
        return "every cell has the same expected count."
    used = {v for margin in model.margins for v in margin} | {
        v for t in model.cell_terms for v in t.variables
    }
    clauses = _independences(model, [v for v in model.variables if v in used], binary) + _associations(model)
    if len(used) == 1 and not model.cell_terms:
        clauses.append(f"each level of {and_list(used)} has its own share")
    if len(clauses) > MOST_CLAUSES:
        clauses[MOST_CLAUSES:] = ["and so on"]
    if flat := [v for v in model.variables if v not in used]:
        clauses.append(
            f"the levels of {and_list(flat)} are equally likely" + ", whatever the rest" * bool(used)
        )
    clauses += [_pattern(term, model, binary) for term in model.cell_terms if _adds_anything(term, model)]
    if {t.kind for t in model.cell_terms} <= {"diagonal", "corners", "groups"} and len(model.variables) == 2:
        clauses += [f"elsewhere {and_list(model.variables)} are independent"] * (
            bool(model.cell_terms) and model.variables not in model
        )
    return "; ".join(clauses) + "."


def _adds_anything(term: CellTerm, model: "Model") -> bool:
    """A full interaction leaves a pattern over the same variables nothing to do."""
    return (*term.variables, *term.by) not in model


def _pattern(term: CellTerm, model: "Model", binary: Container[str]) -> str:
    own_margin = any((name,) in model for name in term.variables)
    # With a margin of its own, symmetry is only quasi-symmetry, and a straight line only a shift.
    meaning = KINDS["quasi_symmetry" if term.kind == "symmetry" and own_margin else term.kind].meaning
    if term.kind == "linear" and own_margin:
        return f"{and_list(term.by)} may shift the log odds of every step up {term.variables[0]} alike"
    shared = sum(set(t.variables) == set(term.variables) for t in model.cell_terms) > 1
    rest = ", apart from the other terms" * (shared and term.kind not in ("diagonal", "corners", "groups"))
    return (
        meaning.format(*term.variables)
        + (f", separately {_within(term.by, binary)}" if term.by else "")
        + rest
    )


def rate_words(model: "Model") -> str:
    """The same for counts per unit of exposure, where a main effect is a finding and not just a margin."""
    if not model.margins and not model.cell_terms:
        return "the rate is the same in every cell."
    factors = [m[0] if len(m) == 1 else f"each combination of {and_list(m)}" for m in model.margins]
    factors += [f"the {term.kind.replace('_', ' ')} pattern" for term in model.cell_terms]
    used = {v for names in (*model.margins, *(t.variables for t in model.cell_terms)) for v in names}
    flat = [v for v in model.variables if v not in used]
    how = (
        f"depends on {factors[0]}"
        if len(factors) == 1
        else f"is a product of one factor each for {and_list(factors)}"
    )
    return f"the rate {how}" + (f", and does not depend on {and_list(flat)}." if flat else ".")


def _within(given: tuple[str, ...], binary: Container[str]) -> str:
    kind = "combination of " if len(given) > 1 else "level of " if given[0] in binary else ""
    return f"within each {kind}{and_list(given)}"


def _independences(model: "Model", variables: list[str], binary: Container[str]) -> list[str]:
    """Read independence off the graph: variables are independent given any set that separates them."""
    # Sets, not networkx: every click of the explorer comes here, and every first display would wait for it.
    near: dict[str, set[str]] = {name: set() for name in model.variables}
    for a, b in model.edges():
        near[a].add(b)
        near[b].add(a)

    def parts(nodes: Iterable[str]) -> list[list[str]]:
        pieces: list[set[str]] = []
        for node in nodes:
            joined = [piece for piece in pieces if piece & near[node]]
            pieces = [piece for piece in pieces if piece not in joined] + [{node}.union(*joined)]
        return sorted(([v for v in variables if v in p] for p in pieces), key=lambda p: variables.index(p[0]))

    def boundary(part: list[str]) -> tuple[str, ...]:
        return tuple(v for v in variables if v not in part and not near[v].isdisjoint(part))

    components = parts(variables)
    alone, linked = [c[0] for c in components if len(c) == 1], [c for c in components if len(c) > 1]
    clauses = [_independent(components)] if len(components) > 1 else []
    if len(components) > 2 and alone and linked:  # a list of names and bracketed groups would be hard to read
        clauses = [
            f"{and_list(alone)} {'is' if len(alone) == 1 else 'are each'} independent of everything else"
        ]
        clauses += [_independent(linked)] if len(linked) > 1 else []
    for component in components:
        far = [[u for u in component if u != v and u not in near[v]] for v in component]
        separators = dict.fromkeys(boundary(part) for nodes in far if nodes for part in parts(nodes))
        for given in sorted(separators, key=len)[: MOST_CLAUSES + 1]:
            sides = [p for p in parts(set(component) - set(given)) if boundary(p) == given]
            clauses.append(f"{_independent(sides)} {_within(given, binary)}")
    return clauses


def _independent(parts: list[list[str]]) -> str:
    if len(parts) == 2 and max(map(len, parts)) > 1:
        few, many = sorted(parts, key=len)
        return f"{and_list(few)} {'is' if len(few) == 1 else 'are'} independent of {and_list(many)}"
    names = [part[0] if len(part) == 1 else f"({', '.join(part)})" for part in parts]
    return f"{and_list(names)} are {'mutually ' * (len(parts) > 2)}independent"


def _associations(model: "Model") -> list[str]:
    """Say what the graph cannot: which associations may vary, and which are held the same."""
    k, margins = len(model.variables), [m for m in model.margins if len(m) > 1]
    if not margins:
        return []
    if len(margins[0]) == k:
        return [f"{and_list(model.variables)} may be associated in any way, so every count is reproduced"]
    order = len(margins[0])
    if all(len(m) == order for m in margins) and len(margins) == comb(k, order) and not model.cell_terms:
        how = "be associated, with the same odds ratios" if order == 2 else "interact, in the same way"
        rest = "the other variable" + "s" * (k - order > 1)
        some = {2: "two", 3: "three", 4: "four"}.get(order, order)
        return [f"any {some} of {and_list(model.variables)} may {how} at every level of {rest}"]
    clauses = []
    edges = {frozenset(edge) for edge in model.edges()}
    patterned = [{*t.variables, *t.by} for t in model.cell_terms]
    for margin in margins:
        a, b, *more = margin
        linked = [
            v for v in model.variables if v not in margin and all(frozenset((v, u)) in edges for u in margin)
        ]
        steady = [v for v in linked if not any({*margin, v} <= names for names in patterned)]
        if more:
            same = f", in the same way at every level of {and_list(steady)}" if steady else ""
            clauses.append(f"the association of {a} and {b} may differ by {and_list(more)}{same}")
        elif steady:
            clauses.append(f"{a} and {b} have the same odds ratios at every level of {and_list(steady)}")
    return clauses
