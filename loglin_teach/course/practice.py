"""Endless practice on invented tables."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from ..displayable import Displayable
from ..errors import check_choice
from ..fitting.fit import Fit, fit
from ..models.model import Model
from ..models.random_tables import invented_table
from ..tables.table import Table
from ..views.display import describe
from ..views.document import Block, Text
from ..views.numbers import number
from .exercise import Exercise, Feedback

if TYPE_CHECKING:
    from .questions import QuestionPanel

VOCABULARY = {
    "region": ["north", "south", "east", "west"],
    "age": ["young", "middle", "old", "very old"],
    "transport": ["bus", "bike", "car", "foot"],
    "drink": ["tea", "coffee", "juice", "water"],
    "season": ["spring", "summer", "autumn", "winter"],
    "pet": ["cat", "dog", "fish", "bird"],
}


@dataclass(frozen=True, repr=False)
class Problem(Displayable):
    """A question on an invented ``table``. The same topic and seed give the same problem."""

    question: str
    table: Table
    exercise: Exercise
    worked: str
    origin: str = ""

    def check(self, answer: Any) -> Feedback:
        """Mark an answer."""
        return self.exercise.check(answer)

    def hint(self, number: int = 1) -> Feedback:
        """The first hint, or a later one."""
        return self.exercise.hint(number)

    def solution(self) -> Feedback:
        """The worked answer."""
        return Feedback("hint", self.worked)

    def blocks(self) -> list[Block]:
        """The question above its table."""
        return [Text(self.question, "title"), *describe(self.table), Text(self.origin, "note")]

    def ask(self) -> "QuestionPanel":
        """The problem as a widget, which is how a notebook shows it."""
        from .questions import QuestionPanel

        return QuestionPanel(self.blocks(), {"": self.exercise}, [Text(self.worked)])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.ask()._repr_mimebundle_(**options)


def _draw(random: np.random.Generator, shape: list[int], order: int = 2) -> Table:
    names = random.choice(list(VOCABULARY), len(shape), replace=False).tolist()
    levels = {name: VOCABULARY[name][:size] for name, size in zip(names, shape, strict=True)}
    table = invented_table(levels, Model.of_order(names, order), 40 * int(np.prod(shape)), random)
    return table.with_counts(table.counts + 1)


def _expected(random: np.random.Generator) -> Problem:
    table = _draw(random, random.integers(2, 5, 2).tolist())
    cell = [str(random.choice(levels)) for levels in table.levels.values()]
    row, column = (table.margin(name)[level] for name, level in zip(table.variables, cell, strict=True))
    exercise = Exercise.expected(
        fit(table),
        cell,
        hints=["Find the cell's row total and column total.", "Multiply them, and divide by n."],
    )
    worked = (
        f"Row total × column total / n = {row} × {column} / {table.n} = {number(row * column / table.n)}."
    )
    return Problem(
        f"Under independence, what is the expected count for {' and '.join(cell)}?", table, exercise, worked
    )


def _random_model(random: np.random.Generator, names: tuple[str, ...]) -> Model:
    pairs = [pair for pair in combinations(names, 2) if random.random() < 0.55]
    return Model.of(names, [*([name] for name in names), *pairs])


def _df(random: np.random.Generator) -> Problem:
    table = _draw(random, random.integers(2, 5, 3).tolist())
    model = _random_model(random, table.variables)
    hints = [
        "Count the cells, then the parameters.",
        "The intercept is 1, and each term multiplies (levels − 1) over its variables.",
    ]
    fitted = Fit(table, model)
    sizes = [str(np.prod([len(table.levels[v]) - 1 for v in term])) for term in model.terms]
    worked = f"{table.counts.size} cells − (1 + {' + '.join(sizes)}) parameters = {fitted.df}."
    return Problem(
        f"How many df has the model {model.formula()}?",
        table,
        Exercise.statistic(fitted, "df", hints=hints),
        worked,
    )


def _odds_ratio(random: np.random.Generator) -> Problem:
    table = _draw(random, [2, 2, int(random.integers(2, 4))], order=3)
    (layer, strata), (row, rows), (column, columns) = table.margin(
        *np.roll(table.variables, 1).tolist()
    ).levels.items()
    within = {layer: str(random.choice(strata))}
    (a, b), (c, d) = table.slice(within).counts
    hints = [
        f"Use only the four cells where {layer} is {within[layer]}.",
        "Divide one row's odds by the other's.",
    ]
    return Problem(
        f"Where {layer} is {within[layer]}, what is the odds ratio of {columns[0]} to {columns[1]}, "
        f"for {rows[0]} against {rows[1]}?",
        table.margin(layer, row, column),
        Exercise.odds_ratio(table, row, column, within, hints=hints),
        f"({a} / {b}) / ({c} / {d}) = {number(a * d / (b * c), 3)}.",
    )


def _model(random: np.random.Generator) -> Problem:
    levels = _draw(random, random.integers(2, 4, 3).tolist()).levels
    names = tuple(levels)
    pairs = list(combinations(names, 2))
    every = [
        Model.of(names, [*([v] for v in names), *some]) for k in range(4) for some in combinations(pairs, k)
    ]
    every.append(Model.of_order(names, 3))
    truth = every[random.integers(len(every))]
    while True:  # draw again until BIC has a clear winner
        table = invented_table(levels, truth, 3000, random)
        best, second, *_ = sorted((Fit(table, model) for model in every), key=lambda f: f.bic)
        if second.bic - best.bic > 2:
            break
    hints = [
        "Give the problem a name, open ll.explore(problem.table), and watch BIC as you switch terms.",
        "Lower BIC is better. There are nine models to try.",
    ]
    worked = ", and next ".join(f"{f.model.brackets()} has BIC {number(f.bic)}" for f in (best, second)) + "."
    question = "Of the models with all three main effects, which has the lowest BIC?"
    return Problem(question, table, Exercise.model(table, best.model, hints=hints), worked)


TOPICS: dict[str, Callable[[np.random.Generator], Problem]] = {
    "expected": _expected,
    "df": _df,
    "odds_ratio": _odds_ratio,
    "model": _model,
}


def practice(topic: str, seed: int | None = None) -> Problem:
    """A fresh problem on ``"expected"``, ``"df"``, ``"odds_ratio"`` or ``"model"``.

    Parameters
    ----------
    topic : {"expected", "df", "odds_ratio", "model"}
    seed : int, optional
        The same seed gives the same problem.

    Returns
    -------
    Problem
        With ``table``, ``check(answer)``, ``hint()`` and ``solution()``.

    Examples
    --------
    >>> problem = ll.practice("df", seed=1)
    >>> problem.question
    'How many df has the model ...?'
    >>> bool(problem.check(-1))
    False
    """
    check_choice("topic", topic, TOPICS)
    seed = secrets.randbelow(100_000) if seed is None else seed
    problem = TOPICS[topic](np.random.default_rng(seed))
    return replace(
        problem, origin=f'Invented data. To see this problem again: ll.practice("{topic}", seed={seed})'
    )
