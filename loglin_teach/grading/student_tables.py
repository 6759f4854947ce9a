"""The cell that holds one student's own tables."""

import ast
import hmac
import json
from typing import Any

import numpy as np

from ..course.homework.drawing import drawing_from
from ..errors import LoglinError
from ..tables.table import Table


def tables_cell(recipe: str, secret: str, name: str, student: str) -> str:
    """Run a set's recipe for one student. Return its imports, and its tables with the counts written out."""
    seed = hmac.digest(secret.encode(), json.dumps([name, student]).encode(), "sha256")
    space: dict[str, Any] = {}
    try:
        with drawing_from(np.random.default_rng(list(seed))):
            exec(recipe, space)
    except Exception as error:
        raise LoglinError(f"Mend the tables cell of {name}. It failed with {error!r}.") from error
    imports = [ast.unparse(s) for s in ast.parse(recipe).body if isinstance(s, ast.Import | ast.ImportFrom)]
    imports = list(dict.fromkeys([*imports, "import loglin_teach as ll"]))
    tables = [_literal(key, value) for key, value in space.items() if isinstance(value, Table)]
    return "\n\n".join(["\n".join([f"# Invented tables, drawn for {student!r}.", *imports]), *tables])


def _literal(name: str, table: Table) -> str:
    if table.exposure is not None or not table.possible.all():
        raise LoglinError(f"Give {name} its structural zeros or exposure in a later cell, under a new name.")
    levels = ",\n     ".join(f"{variable!r}: {list(labels)}" for variable, labels in table.levels.items())
    return f"{name} = ll.Table(\n    {table.counts.tolist()},\n    {{{levels}}},\n)"
