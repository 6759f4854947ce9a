"""Each student's own tables, and the cell that holds them."""

import ast
import hmac
import json
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np

from ...errors import LoglinError
from ...fitting.invented import invented_table
from ...models.specify import specify
from ...tables.table import Table

TRIES = 2000
_RANDOM: ContextVar[np.random.Generator] = ContextVar("random")


def draw(
    levels: Mapping[str, Sequence[str]],
    *models: str,
    n: tuple[int, int],
    strength: float = 0.3,
    pattern: Any = 1,
    until: Callable[[Table], Any] = lambda table: True,
) -> Table:
    """Invent a table from one of ``models``, with a total in the range ``n`` and at least 5 in every cell.

    ``strength`` is the typical size of a λ, and ``pattern`` multiplies the cells' probabilities. The table
    is drawn again until ``until(table)`` is true. During a release the draws are those of one student;
    at any other time they are new on each call.

    >>> from loglin_teach.course import homework
    >>> levels = {"a": ["x", "y"], "b": ["u", "v"]}
    >>> table = homework.draw(levels, "a*b", n=(300, 400), until=lambda t: ll.fit(t).p_value < 0.01)
    >>> 300 <= table.n <= 400, ll.fit(table).p_value < 0.01
    (True, True)
    """
    if not models:
        raise LoglinError('Name at least one model to draw from, such as "independence".')
    random = _RANDOM.get(np.random.default_rng())
    blank = Table(np.ones([len(labels) for labels in levels.values()]), levels)
    # Chosen once, so that a model whose tables are seldom accepted is no rarer than the others.
    model = specify(blank, models[random.integers(len(models))])
    for _ in range(TRIES):
        population = (invented_table(levels, model, 10**9, random, strength).counts * pattern).ravel()
        total = random.integers(*n, endpoint=True)
        table = Table(random.multinomial(total, population / population.sum()), levels)
        if table.counts.min() >= 5 and until(table):
            return table
    raise LoglinError(f"None of {TRIES} tables from {model.formula()} would do. Raise n, or relax until=.")


def tables_cell(recipe: str, secret: str, name: str, student: str) -> str:
    """Run a set's recipe for one student. Return its imports, and its tables with the counts written out."""
    seed = hmac.digest(secret.encode(), json.dumps([name, student]).encode(), "sha256")
    space: dict[str, Any] = {}
    token = _RANDOM.set(np.random.default_rng(list(seed)))
    try:
        exec(recipe, space)
    except Exception as error:
        raise LoglinError(f"Mend the tables cell of {name}. It failed with {error!r}.") from error
    finally:
        _RANDOM.reset(token)
    imports = [ast.unparse(s) for s in ast.parse(recipe).body if isinstance(s, ast.Import | ast.ImportFrom)]
    imports = list(dict.fromkeys([*imports, "import loglin_teach as ll"]))
    tables = [_literal(key, value) for key, value in space.items() if isinstance(value, Table)]
    return "\n\n".join(["\n".join([f"# Invented tables, drawn for {student!r}.", *imports]), *tables])


def _literal(name: str, table: Table) -> str:
    if table.exposure is not None or not table.possible.all():
        raise LoglinError(f"Give {name} its structural zeros or exposure in a later cell, under a new name.")
    levels = ",\n     ".join(f"{variable!r}: {list(labels)}" for variable, labels in table.levels.items())
    return f"{name} = ll.Table(\n    {table.counts.tolist()},\n    {{{levels}}},\n)"
