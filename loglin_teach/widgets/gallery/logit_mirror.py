"""The logit mirror: a logit beside its log-linear twin, which matches only while one margin is fitted."""

from functools import partial
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from ... import limits
from ...errors import TableError
from ...fitting.fit import Fit, require_table
from ...logits.logit import logit
from ...logits.result import Logit
from ...models.model import Model, Term, quoted, term_name
from ...tables.table import Table
from ...views import diagrams, palette
from ...views.chart import Chart
from ...views.document import Block, Picture, Row, Text, simple_grid
from ...views.numbers import number, p_value, shortened, significant
from ..controls import row
from ..panel import Panel

SHOWN_ROWS = 16
SAME = 1e-6  # two fits of one model agree far more closely than this


class Pair(NamedTuple):
    """A logit coefficient, and the λ that joins its term to the response."""

    name: str
    beta: float
    lam: float

    @property
    def same(self) -> bool:
        """Whether the two agree, or are both without an estimate."""
        return abs(self.beta - self.lam) < SAME or (isnan(self.beta) and isnan(self.lam))


class Reflection(NamedTuple):
    """Both fits, with their coefficients paired."""

    logit: Logit
    loglinear: Fit
    pairs: list[Pair]


def reflect(table: Table, response: str, terms: Model, margin: bool) -> Reflection:
    """Fit the logit on ``terms``, and the log-linear model with or without the predictors' margin."""
    event = table.levels[response][1]
    fitted = logit(table, f"{quoted(response)} ~ {terms.formula()}", event)
    if margin:
        twin = fitted.loglinear()
    else:
        kept = [[name] for name in table.variables] + [[response, *term] for term in terms.margins]
        twin = Fit(table, Model.of(table.variables, kept))
    lambdas, betas = _by_cell(twin), fitted.coefficients()
    pairs = [
        Pair(name, beta, lambdas[frozenset([(response, event), *zip(term, levels, strict=True)])])
        for name, beta, term, levels in zip(
            betas.index, betas["estimate"], betas["term"], betas["levels"], strict=True
        )
    ]
    return Reflection(fitted, twin, pairs)


def _by_cell(fit: Fit) -> dict[frozenset[tuple[str, str]], float]:
    table = fit.coefficients()
    return {
        frozenset(zip(term, levels, strict=True)): value
        for term, levels, value in zip(table["term"], table["levels"], table["estimate"], strict=True)
    }


def _prepared(table: Table, response: str, event: Any) -> Table:
    """The table with both models' reference levels made the same: no unused level, and the event second."""
    predictors = [name for name in require_table(table).variables if name != response]
    outcomes = table.margin(response).shape[0]
    if outcomes != 2:
        raise TableError(
            f"The mirror needs a response with two levels, and {response!r} has {outcomes}. "
            "Choose another, or merge levels with table.merge()."
        )
    if not 2 <= len(predictors) <= limits.MIRROR_PREDICTORS:
        mend = "Choose some with table.margin(...)." if predictors[1:] else "Use a table with more variables."
        raise TableError(
            f"The mirror takes 2 to {limits.MIRROR_PREDICTORS} predictors, not {len(predictors)}. {mend}"
        )
    limits.check("cells", table.counts.size, limits.MIRROR_CELLS, "Use table.margin(...), or merge levels.")
    first = logit(table, f"{quoted(response)} ~ .", event)
    seen = {name: list(levels) for name, levels in first.groups.predictors.levels.items()}
    return table.slice(seen).reorder(response, first.outcomes)


def _dots(pairs: list[Pair]) -> Picture:
    """Each coefficient as a ring with its λ as a dot, which sits inside the ring when the two agree."""
    values = np.nan_to_num([[pair.beta, pair.lam] for pair in pairs]).round(6)
    low, high = min(values.min(), 0), max(values.max(), 0)
    pad = 0.08 * max(high - low, 1)
    names: dict[float, str] = {-i: shortened(pair.name, 20) for i, pair in enumerate(pairs)}
    rows = (0.4 - len(pairs), 0.4)
    chart = Chart(
        (low - pad, high + pad),
        rows,
        x_label="log odds",
        y_ticks=names,
        width=360,
        height=56 + 19 * len(pairs),
    )
    chart.line([(0, y) for y in rows], stroke_opacity=0.4)
    for i, pair in enumerate(pairs):
        if not pair.same and not isnan(pair.beta + pair.lam):
            chart.line([(pair.beta, -i), (pair.lam, -i)], palette.GOLD, stroke_width=2.5)
        if not isnan(pair.beta):
            chart.dot(pair.beta, -i, 6.5, fill="none", stroke=palette.GREEN, stroke_width=2)
        if not isnan(pair.lam):
            chart.dot(pair.lam, -i, 3.2)
    words = f"{sum(pair.same for pair in pairs)} of {len(pairs)} coefficients agree"
    return chart.picture(words, "Logit (ring) and log-linear (dot)")


class LogitMirror(Panel):
    """Switches for a logit's terms and its predictors' margin. Make one with ``ll.widgets.logit_mirror``."""

    remembered = ("terms",)

    def __init__(self, table: Table, response: str, event: Any = None) -> None:
        super().__init__()
        self.table, self.response = _prepared(table, response, event), response
        self.predictors = tuple(name for name in table.variables if name != response)
        self.terms = Model.of_order(self.predictors, 1)
        self._seen: dict[tuple[Model, bool], Reflection] = {}
        self.buttons = {
            term: self.switch(term_name(term), partial(self._clicked, term), tip="Add to both, or remove")
            for term in Model.of(self.predictors, [self.predictors]).terms
        }
        self.margin_button = self.switch(
            f"fit the {term_name(self.predictors)} margin",
            value=True,
            tip="This changes only the log-linear model",
        )
        self.show(
            row(*self.buttons.values(), heading="Logit terms"), row(self.margin_button, heading="Log-linear")
        )

    @property
    def fits(self) -> Reflection:
        """The current ``logit`` and ``loglinear`` fits."""
        state = (self.terms, self.margin_button.value)
        if state not in self._seen:
            self._seen[state] = reflect(self.table, self.response, *state)
        return self._seen[state]

    def _clicked(self, term: Term, on: bool) -> None:
        self.terms = self.terms.adding(term) if on else self.terms.dropping(term)

    def sync(self) -> None:
        """Light the buttons of the terms that are in the logit."""
        for term, button in self.buttons.items():
            button.value = term in self.terms

    def _verdict(self) -> Text:
        (fitted, twin, pairs), margin = self.fits, f"the {term_name(self.predictors)} margin"
        if self.predictors in twin.model:
            why = (
                "is fitted"
                if self.margin_button.value
                else "comes with the highest term, so it is still fitted"
            )
            return Text(f"✓ They match: {margin} {why}, and G², df and every coefficient agree.", "right")
        gap, apart = twin.g2 - fitted.g2, sum(not pair.same for pair in pairs)
        moved = (
            f"they differ in {apart} of {len(pairs)} coefficients"
            if apart
            else "the coefficients still agree"
        )
        return Text(
            f"✗ They are different models. Without {margin}, the log-linear model also makes a claim about "
            f"how the predictors are related. Its G² is higher by {number(gap)}, and {moved}.",
            "wrong",
        )

    def blocks(self) -> list[Block]:
        """The two fits, and their coefficients side by side."""
        fitted, twin, pairs = self.fits
        models = [("logit", fitted.formula, fitted), ("log-linear", twin.model.brackets(), twin)]
        figures = [
            [kind, shortened(name, 56), number(fit.g2), str(fit.df), p_value(fit.p_value)]
            for kind, name, fit in models
        ]
        shown = pairs[:SHOWN_ROWS]
        rows = [
            [
                shortened(pair.name, 30),
                significant(pair.beta),
                "≠" if not pair.same else "" if isnan(pair.beta) else "=",
                significant(pair.lam),
            ]
            for pair in shown
        ]
        notes = [fitted.reading(), f"Each λ is for the term that joins that row to {self.response}."]
        if any(isnan(pair.beta + pair.lam) for pair in shown):
            notes.append("A dash means that empty cells leave no estimate.")
        if len(pairs) > SHOWN_ROWS:
            notes.append(f"The first {SHOWN_ROWS} of {len(pairs)} coefficients are shown.")
        graph = diagrams.graph(twin.model.variables, twin.model.edges(), "Log-linear graph", 190, 105)
        return [
            self._verdict(),
            Row([simple_grid(["", "model", "G²", "df", "p"], figures, "The two fits", stub=2), graph]),
            Row([simple_grid(["coefficient", "logit", "", "λ"], rows, "Their coefficients"), _dots(shown)]),
            Text(" ".join(notes), "note"),
        ]


def logit_mirror(table: Table, response: str, event: Any = None) -> LogitMirror:
    """Show a logit beside its log-linear twin, for a binary ``response`` and 2 to 4 other variables.

    Parameters
    ----------
    table : Table
    response : str
    event : str, optional
        As in ``ll.logit``.

    Returns
    -------
    LogitMirror
        ``.fits`` holds the ``logit`` and the ``loglinear`` fit.

    Examples
    --------
    >>> mirror = ll.widgets.logit_mirror(ll.load("ucb_admissions"), "admit", event="admitted")
    >>> round(mirror.fits.logit.g2, 2), round(mirror.fits.loglinear.g2, 2)
    (20.2, 20.2)
    >>> mirror.margin_button.value = False
    >>> round(mirror.fits.loglinear.g2, 2)
    1148.9
    """
    return LogitMirror(table, response, event)
