"""The term explorer."""

from collections.abc import Iterable
from functools import partial

import ipywidgets as w

from ....fitting.fit import Fit
from ....models.specify import Spec, specify_term
from ....tables.table import Table
from ....views.document import Block
from ...panel import Panel, name_in_notebook, row
from .state import AnyTerm, Exploration, label
from .view import Window, explorer_blocks, pages


class Explorer(Panel):
    """One button a term, over the observed and expected tables. Make one with ``ll.explore``."""

    def __init__(
        self, table: Table, model: Spec = "independence", name: str = "table", offer: Iterable[str] = ()
    ) -> None:
        super().__init__()
        self.add_class("ll-explorer")
        self.state, self.table_name = Exploration(table, model, offer), name
        self.buttons = {
            term: self.switch(label(term), partial(self._clicked, term), tip=f"Add or remove {label(term)}")
            for term in self.state.terms
        }
        self.undo_button = self.button("Undo", self.state.undo, "Take back the last click")
        self.reset_button = self.button("Reset", self.state.reset, "Go back to the first model")
        self.margins_button = self.switch("Show margins", tip="See which margins the model reproduces")
        self.menus = {name: self.menu(name, options, self._slice) for name, options in pages(table).items()}
        self._slice()
        groups = [
            row(*map(self.buttons.get, terms), heading=name) for name, terms in self.state.groups.items()
        ]
        tools = row(
            self.undo_button, self.reset_button, self.margins_button, *self.menus.values(), heading=" "
        )
        if len(table.variables) > 4:  # dozens of buttons would push the tables off the screen
            higher = w.VBox(groups[2 : len(table.variables)])
            groups[2 : len(table.variables)] = [
                w.Accordion([higher], titles=["Terms of three or more variables"])
            ]
        self.show(*groups, tools)

    @property
    def fit(self) -> Fit:
        """The current fit."""
        return self.state.fit

    def toggle(self, term: str | Iterable[str]) -> None:
        """Do what a click on the term's button does.

        >>> explorer = ll.explore(ll.load("hauser_mobility"))
        >>> explorer.toggle("diagonal")
        >>> explorer.fit.df
        11
        """
        named = next((t for t in self.buttons if label(t) == term), None)
        self.state.toggle(named or specify_term(self.state.table, term))
        self.refresh()

    def _clicked(self, term: AnyTerm, on: bool) -> None:
        # A fast second click can ask for a state that the first already brought about.
        if on != (term in self.fit.model):
            self.state.toggle(term)

    def _slice(self, _: object = None) -> None:
        self.window = Window(self.state.table, {name: menu.value for name, menu in self.menus.items()})

    def blocks(self) -> list[Block]:
        """The tables, pictures and sentences for the current model."""
        return explorer_blocks(self.state.steps, self.window, self.margins_button.value, self.table_name)

    def sync(self) -> None:
        """Light the buttons of the terms that are in the model."""
        for term, button in self.buttons.items():
            if button.value != (term in self.fit.model):
                button.value = not button.value


def explore(table: Table, model: Spec | Fit = "independence", *, offer: Iterable[str] = ()) -> Explorer:
    """Open the explorer on a table of 2 to 6 variables, starting from ``model``.

    Parameters
    ----------
    table : Table
    model : str, list or Model
        A formula such as "a*b + c", a generating class such as "[AB][C]", a list of margins, or a name such
        as "independence".
    offer : list of str
        Further terms to give buttons to, such as "row_effects".

    Returns
    -------
    Explorer
        ``.fit`` is the current fit, and ``.toggle(term)`` does what a click does.

    Examples
    --------
    >>> explorer = ll.explore(ll.load("ucb_admissions"))
    >>> explorer.toggle("admit:department")
    >>> explorer.toggle("gender:department")
    >>> round(explorer.fit.g2, 2)
    21.74
    """
    return Explorer(table, model.model if isinstance(model, Fit) else model, name_in_notebook(table), offer)
