"""Inventing the tables of a homework set."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from ...errors import LoglinError
from ...models.random_tables import invented_table
from ...models.specify import specify
from ...tables.table import Table

TRIES = 2000
LEAST_COUNT = 5  # so that chi-square holds, and no question meets a zero by chance
POPULATION = 10**9  # so large that its shares are the model's own
_STREAM: ContextVar[tuple[np.random.Generator, list[Table]]] = ContextVar("stream")


@contextmanager
def drawing_from(random: np.random.Generator) -> Iterator[list[Table]]:
    """Make every ``draw`` in this context come from one student's stream. Yields the tables drawn."""
    drawn: list[Table] = []
    token = _STREAM.set((random, drawn))
    try:
        yield drawn
    finally:
        _STREAM.reset(token)


def draw(
    levels: Mapping[str, Sequence[str]],
    *models: str,
    n: tuple[int, int],
    strength: float = 0.3,
    pattern: Any = 1,
    until: Callable[[Table], Any] = lambda table: True,
) -> Table:
    """Invent a table from one of ``models``, with a total in the range ``n`` and at least 5 in every cell.

    During a release the draws are those of one student. At any other time they are new on each call.

    Parameters
    ----------
    levels : dict
        Each variable's name, and its labels.
    *models : str
        Formulas or names. One is chosen at random.
    n : (int, int)
        The least and the greatest total.
    strength : float
        The typical size of a λ.
    pattern : array
        Multiplies the cells' probabilities.
    until : function
        The table is drawn again until this is true of it.

    Returns
    -------
    Table

    Examples
    --------
    >>> from loglin_teach.course import homework
    >>> levels = {"a": ["x", "y"], "b": ["u", "v"]}
    >>> table = homework.draw(levels, "a*b", n=(300, 400), until=lambda t: ll.fit(t).p_value < 0.01)
    >>> 300 <= table.n <= 400, ll.fit(table).p_value < 0.01
    (True, True)
    """
    if not models:
        raise LoglinError('Name at least one model to draw from, such as "independence".')
    random, drawn = _STREAM.get((np.random.default_rng(), []))
    blank = Table(np.ones([len(labels) for labels in levels.values()]), levels)
    # Chosen once, so that a model whose tables are seldom accepted is no rarer than the others.
    model = specify(blank, models[random.integers(len(models))])
    for _ in range(TRIES):
        population = (invented_table(levels, model, POPULATION, random, strength).counts * pattern).ravel()
        total = random.integers(*n, endpoint=True)
        table = Table(random.multinomial(total, population / population.sum()), levels)
        if table.counts.min() >= LEAST_COUNT and until(table):
            drawn.append(table)
            return table
    raise LoglinError(f"None of {TRIES} tables from {model.formula()} would do. Raise n, or relax until=.")
