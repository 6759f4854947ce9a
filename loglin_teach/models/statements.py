"""A model stated as an equation and in plain words."""

from collections.abc import Iterable
from math import comb
from typing import TYPE_CHECKING

from .cell_terms import KINDS, CellTerm

if TYPE_CHECKING:
    from .model import Model

MOST_CLAUSES = 6
SINGLED_OUT = {"diagonal", "corners", "groups"}  # these free some cells, and claim nothing of the rest
APART = ", apart from the other terms"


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


def in_words(model: "Model") -> str:
    """The model's claims, as one sentence in the table's own names."""
    if not model.margins and not model.cell_terms:
        return "every cell has the same expected count."
    used = _used(model)
    clauses = _independences(model, used) + _associations(model)
    if len(used) == 1 and not model.cell_terms:
        clauses.append(f"each level of {and_list(used)} has its own share")
    if len(clauses) > MOST_CLAUSES:
        clauses[MOST_CLAUSES:] = ["and so on"]
    if flat := [v for v in model.variables if v not in used]:
        clause = f"the levels of {and_list(flat)} are equally likely"
        clauses.append(f"{clause}, whatever the rest" if used else clause)
    clauses += [_pattern(term, model) for term in model.cell_terms if _adds_anything(term, model)]
    if _independent_elsewhere(model):
        clauses.append(f"elsewhere {and_list(model.variables)} are independent")
    return "; ".join(clauses) + "."


def _used(model: "Model") -> list[str]:
    """The variables that appear in some term."""
    terms = [*model.margins, *(term.variables for term in model.cell_terms)]
    return [name for name in model.variables if any(name in term for term in terms)]


def _independent_elsewhere(model: "Model") -> bool:
    kinds = {term.kind for term in model.cell_terms}
    return bool(kinds) and kinds <= SINGLED_OUT and len(model.variables) == 2 and model.variables not in model


def _adds_anything(term: CellTerm, model: "Model") -> bool:
    """A full interaction leaves a pattern over the same variables nothing to do."""
    return (*term.variables, *term.by) not in model


def _others(term: CellTerm, model: "Model") -> list[set[str]]:
    """The variables of each of the model's other terms."""
    patterns = [{*other.variables, *other.by} for other in model.cell_terms if other != term]
    return [*map(set, model.margins), *patterns]


def _pattern(term: CellTerm, model: "Model") -> str:
    """A cell term's meaning. It describes the whole association only if no other term has a share in it."""
    if term.kind == "linear":
        return _straight_line(term, model)
    pair, others, kind = set(term.variables[:2]), _others(term, model), term.kind
    if kind == "symmetry" and any(pair & other for other in others):
        kind = "quasi_symmetry"  # another term tells the two margins apart
    clause = KINDS[kind].meaning.format(*term.variables)
    if term.by:
        clause += f", separately {_within(term.by)}"
    if kind not in SINGLED_OUT and any(pair <= other for other in others):
        clause += APART
    return clause


def _straight_line(term: CellTerm, model: "Model") -> str:
    """What is linear depends on the other terms: the log count, a log odds, or a log odds ratio."""
    (x,), by = term.variables, term.by
    curved = [set(margin) for margin in model.margins if x in margin]
    curved += [
        {*t.variables, *t.by} for t in model.cell_terms if x in (*t.variables, *t.by) and not _along(t, x)
    ]
    if not by or not curved:
        clause = KINDS["linear"].meaning.format(x)
        if by:
            clause += f", separately {_within(by)}"
        return clause + APART if curved else clause
    if not term.scores and not any(other.intersection(by) for other in curved):
        return f"{and_list(by)} may shift the log odds of every step up {x} alike"
    if len(by) == 1:
        clause = f"the log odds of {by[0]} change linearly with {x}"
    elif len(by) == 2:
        clause = f"the log odds ratio of {and_list(by)} changes linearly with {x}"
    else:
        clause = f"the interaction of {and_list(by)} changes linearly with {x}"
    return clause + APART if any(other.issuperset(by) for other in curved) else clause


def _along(term: CellTerm, variable: str) -> bool:
    return term.kind == "linear" and term.variables == (variable,)


def rate_words(model: "Model") -> str:
    """The same for counts per unit of exposure, where a main effect is a finding and not just a margin."""
    if not model.margins and not model.cell_terms:
        return "the rate is the same in every cell."
    factors = [m[0] if len(m) == 1 else f"each combination of {and_list(m)}" for m in model.margins]
    factors += [f"the {term.kind.replace('_', ' ')} pattern" for term in model.cell_terms]
    flat = [v for v in model.variables if v not in _used(model)]
    how = (
        f"depends on {factors[0]}"
        if len(factors) == 1
        else f"is a product of one factor each for {and_list(factors)}"
    )
    return f"the rate {how}" + (f", and does not depend on {and_list(flat)}." if flat else ".")


def _within(given: tuple[str, ...]) -> str:
    return f"within each {'combination' if len(given) > 1 else 'level'} of {and_list(given)}"


def _independences(model: "Model", variables: list[str]) -> list[str]:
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
            clauses.append(f"{_independent(sides)} {_within(given)}")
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
        return [f"{and_list(model.variables)} may be associated in any way"]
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
