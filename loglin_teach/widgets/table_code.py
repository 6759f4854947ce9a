"""Code that gives a widget's table, so that the line under the widget is always true of what it shows."""

import sys
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from ..kernel import running_shell
from ..tables.table import Table
from ..views.document import Block, Text
from .panel import Panel

MOST_WRITTEN_OUT = 400  # cells
_WATCHED: WeakKeyDictionary[Panel, "TableCode"] = WeakKeyDictionary()


class TableCode:
    """The notebook's name for a table, or else an expression for it, unless the caller has ``given`` one."""

    def __init__(self, panel: Panel, table: Table, given: str = "") -> None:
        self.table, self.given = table, given
        self.text = given or code_for(table)
        _WATCHED[panel] = self
        _watch_the_notebook()

    def line(self, code: str) -> Block:
        """A line that uses ``text``, to copy, or else how to get one."""
        if self.text:
            return Text(code, "copy")
        return Text("To see the code for this model, give the table a name, as in table = ...", "note")


def code_for(table: Table) -> str:
    """The shortest true way to write a table, or nothing if there is none."""
    variables = list(vars(sys.modules["__main__"]).items())
    named = {name: value for name, value in variables if isinstance(value, Table) and name[0] != "_"}
    for name in sorted(named, key=lambda name: named[name] is not table):
        if _same(named[name], table):
            return name
    for name, whole in named.items():
        if set(table.variables) <= set(whole.variables) and _same(whole.margin(*table.variables), table):
            return f"{name}.margin({', '.join(map(repr, table.variables))})"
    return _written_out(table)


def _written_out(table: Table) -> str:
    is_plain = table.exposure is None and table.design is None and table.possible.all()
    if not is_plain or table.counts.size > MOST_WRITTEN_OUT:
        return ""
    levels = {name: list(labels) for name, labels in table.levels.items()}
    options = "" if table.ordered == set(levels) else f", ordered={sorted(table.ordered)}"
    options += ", weights=True" if table.weighted else ""
    return f"ll.Table({table.counts.tolist()}, {levels}{options})"


def _same(one: Table, other: Table) -> bool:
    return one == other and one.ordered == other.ordered


@cache
def _watch_the_notebook() -> None:
    """A later cell may give a name to another table, and every line that used that name must then change."""
    if shell := running_shell():
        shell.events.register("post_run_cell", _check_names)


def _check_names(_: Any) -> None:
    for panel, code in list(_WATCHED.items()):
        if not code.given and (text := code_for(code.table)) != code.text:
            code.text = text
            panel.refresh()
