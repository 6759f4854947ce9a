"""What the explorer shows, as blocks."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np

from ....fitting.fit import Fit
from ....fitting.likelihood_ratio import LikelihoodRatio
from ....fitting.linear_algebra import ZERO
from ....fitting.margins import margin
from ....inference.nesting import is_nested, loses_scores
from ....models.model import Model, term_name
from ....tables.table import Table
from ....views import diagrams, numbers, palette, sentences
from ....views.crosstab import beside, crosstab, expected_writer
from ....views.describe.fits import title
from ....views.document import Block, Cell, Grid, Row, Text
from ....views.mosaic import best_order, mosaic
from .state import AnyTerm, Step

SHOWN_CELLS, SHOWN_CLICKS = 100, 16


def pages(table: Table) -> dict[str, dict[str, str | tuple[str, ...]]]:
    """For each variable too large to show whole, the levels or runs of levels to choose among."""
    choices: dict[str, dict[str, str | tuple[str, ...]]] = {}
    cells = 1
    for axis, (name, levels) in enumerate(table.levels.items()):
        most = 12 if axis == 0 else 8
        if axis < 2 and len(levels) > most:
            runs = [levels[i : i + most] for i in range(0, len(levels), most)]
            choices[name] = {" to ".join(dict.fromkeys([run[0], run[-1]])): run for run in runs}
        elif axis >= 2 and (cells * len(levels) > SHOWN_CELLS or len(levels) > most):
            choices[name] = {level: level for level in levels}
            continue
        cells *= min(len(levels), most)
    return choices


class Window:
    """The part of a table that is on show, with its mosaic laid out once."""

    def __init__(self, table: Table, selector: Mapping[str, str | tuple[str, ...]]) -> None:
        self.selector, self.part = selector, table.slice(selector)
        self.written = cache(numbers.count)
        self.order = best_order(self.part.counts)
        ordered = self.part.margin(*(self.part.variables[axis] for axis in self.order))
        height = int(np.clip(70 + 13 * np.prod(ordered.shape[::2]), 205, 290))
        self.painter = diagrams.MosaicPainter(mosaic(ordered.levels, ordered.counts, 390, height))

    def tables(self, fit: Fit) -> tuple[list[Block], np.ndarray]:
        """The observed and expected tables, and the shading that they share with the mosaic."""
        part, expected, residuals = self.part, fit.expected, fit.residuals()
        if self.selector:
            expected, residuals = expected.slice(self.selector), residuals.slice(self.selector)
        m, bands = np.asarray(expected), palette.bands(np.asarray(residuals))
        grid = partial(crosstab, part.levels, bands=bands, possible=part.possible)
        # An arrow says how the observed count stands, so the expected table has the shades alone.
        both = (
            grid(part.counts, self.written, caption="Observed"),
            grid(m, expected_writer(m), caption="Expected", marked=False),
        )
        return [beside(*both)], bands.transpose(self.order)


def margins(fit: Fit) -> list[Block]:
    """Each margin's largest gap between observed and expected, which is zero for the model's own terms."""
    gaps, variables = fit.table.counts - np.asarray(fit.expected), fit.table.variables
    rows = []
    for size in range(1, len(variables) + 1):
        for axes in combinations(range(len(variables)), size):
            term, gap = tuple(variables[a] for a in axes), margin(gaps, axes)
            at = np.unravel_index(abs(gap).round(6).argmax(), gap.shape)
            observed = margin(fit.table.counts, axes)[at]
            if abs(gap[at]) < ZERO * (1 + observed):
                why = "in the model" if term in fit.model else "though not in the model"
                rows.append([Cell(term_name(term)), Cell(f"✓ yes, {why}"), Cell(""), Cell(""), Cell("")])
                continue
            where = ", ".join(fit.table.levels[variables[a]][at[a]] for a in axes)
            figures = [Cell(numbers.count(observed)), Cell(numbers.number(observed - gap[at], 1))]
            rows.append([Cell(term_name(term)), Cell("✗ no"), Cell(where), *figures])
    head = [Cell(text) for text in ("margin", "reproduced?", "largest gap at", "observed", "expected")]
    return [Grid([head], rows, 3, "Which margins does the model reproduce?")]


def last_click(steps: Sequence[Step]) -> Text:
    """What the last click did, and its test."""
    if len(steps) == 1:
        return Text("Switch a term on or off to see what it does to the fit.", "note")
    before, after = steps[-2].fit, steps[-1].fit
    return Text(f"{steps[-1].story} {_meaning(before, after)}", "right")


def _meaning(before: Fit, after: Fit) -> str:
    table = after.table
    # Going by the terms is quick, and settles every click but those that swap one term for another.
    for inside in (_lacks_no_term, partial(is_nested, table)):
        for smaller, larger in ((before, after), (after, before)):
            if inside(smaller.model, larger.model):
                gone = smaller.model.multiplicative != larger.model.multiplicative
                irregular = gone and loses_scores(table, smaller.model, larger.model)
                return sentences.change(LikelihoodRatio(smaller, larger, irregular), adding=larger is after)
    bics = f"BIC went from {numbers.number(before.bic)} to {numbers.number(after.bic)}"
    return f"Neither model contains the other, so there is no test. {bics}."


def _lacks_no_term(smaller: Model, larger: Model) -> bool:
    terms: list[AnyTerm] = [*smaller.margins, *smaller.cell_terms]
    return all(term in larger for term in terms)


def path(steps: Sequence[Step]) -> Block:
    """The deviance along the latest clicks."""
    recent = [(step.fit.g2, step.fit.df) for step in steps[-SHOWN_CLICKS:]]
    return diagrams.deviance_path(recent, len(steps) - len(recent), width=180)


def summary(fit: Fit) -> list[Block]:
    """The statistics, and the model in words."""
    return [
        sentences.statistics(fit),
        Text(f"{title(fit.model)} says: {fit.words()} {sentences.verdict(fit)}"),
    ]


def explorer_blocks(
    steps: Sequence[Step], window: Window, show_margins: bool = False, name: str = "table"
) -> list[Block]:
    """The whole view. ``name`` is what the line of code calls the table."""
    fit = steps[-1].fit
    tables, bands = window.tables(fit)
    pictures = [
        window.painter.picture(bands, "Mosaic: area is the observed count"),
        diagrams.graph(fit.model.variables, fit.model.edges(), "Graph", width=180, height=160),
        path(steps),
    ]
    key = palette.KEY.replace("a residual", "a Pearson residual")
    if window.selector:
        key += " Only the chosen slice is shown; the statistics are for the whole table."
    return [
        *summary(fit),
        last_click(steps),
        Row(margins(fit) if show_margins else tables),
        Row(pictures),
        Text(key, "note"),
        *sentences.cautions(fit),
        Text(fit.code(name), "code"),
    ]
