"""The base of every widget, and the controls that they share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import ipywidgets as w

from ..errors import LoglinError
from ..views import display, formats
from ..views.document import Block, Text
from ..views.html import html

STYLE = files(__package__).joinpath("panel.css").read_text(encoding="utf-8")


class Panel(w.VBox):
    """Controls above one HTML view.

    A subclass calls ``__init__``, makes its controls with the methods here, and ends with ``show``. It
    defines ``blocks``, which gives the live view, the static view and the plain text alike. After any
    control's action the panel calls ``sync`` and redraws; an error shows in the panel.
    """

    def __init__(self) -> None:
        super().__init__()
        self.add_class("ll-panel")
        self.view = w.HTML()
        self._busy = False

    def blocks(self) -> list[Block]:
        """What the panel shows in its present state."""
        raise NotImplementedError

    def sync(self) -> None:
        """Bring the controls into line with the state. Setting them here fires no action."""

    def show(self, *controls: w.Widget) -> None:
        """Lay out the controls and draw the first view."""
        self.children = [w.HTML(f"<style>{STYLE}</style>", layout={"display": "none"}), *controls, self.view]
        self.refresh()

    def refresh(self, problem: str = "") -> None:
        """Redraw, with any problem on top."""
        with self._quiet():
            blocks = self.blocks()
            if problem:
                blocks = [Text(problem, "caution"), *blocks]
            self.view.value = html(blocks, live=True)
            self.sync()

    @contextmanager
    def _quiet(self) -> Iterator[None]:
        was, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = was

    def act(self, action: Callable[..., Any] | None, *arguments: Any) -> None:
        """Run a control's action and redraw. An exception in a callback would never reach the notebook."""
        if self._busy:
            return
        try:
            with self._quiet():
                if action:
                    action(*arguments)
            self.refresh()
        except Exception as error:
            problem = str(error) if isinstance(error, LoglinError) else f"{type(error).__name__}: {error}"
            try:
                self.refresh(problem)
            except Exception:  # the state itself cannot be drawn
                self.view.value = html([Text(problem, "caution")])

    def watch(self, control: Any, action: Callable[[Any], Any] | None = None) -> Any:
        """Redraw when a control's value changes, first passing the new value to ``action``."""
        control.observe(lambda change: self.act(action, change["new"]), "value")
        return control

    def button(self, label: str, action: Callable[[], Any], tip: str = "") -> w.Button:
        """A button that does something once."""
        button = w.Button(description=label, tooltip=tip or label)
        button.on_click(lambda _: self.act(action))
        return button

    def switch(
        self, label: str, action: Callable[[bool], Any] | None = None, value: bool = False, tip: str = ""
    ) -> w.ToggleButton:
        """A button that is on or off."""
        return self.watch(w.ToggleButton(value=value, description=label, tooltip=tip or label), action)

    def slider(
        self,
        label: str,
        value: float,
        low: float,
        high: float,
        step: float,
        action: Callable[[float], Any] | None = None,
    ) -> w.FloatSlider:
        """A slider that follows the hand. The browser merges moves while the kernel is busy."""
        decimals = len(f"{step:g}".partition(".")[2])
        slider = w.FloatSlider(
            value,
            min=low,
            max=high,
            step=step,
            description=label,
            tooltip=label,
            readout_format=f".{decimals}f",
        )
        return self.watch(slider, action)

    def menu(
        self,
        label: str,
        options: Mapping[str, Any] | Iterable[str],
        action: Callable[[Any], Any] | None = None,
        **more: Any,
    ) -> w.Dropdown:
        """A choice among labels, or among the values that labels stand for."""
        pairs = list(options.items()) if isinstance(options, Mapping) else [(o, o) for o in options]
        return self.watch(w.Dropdown(options=pairs, description=label, tooltip=label, **more), action)

    def __repr__(self) -> str:
        return display.text(self) if hasattr(self, "view") and self.children else super().__repr__()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # nbval compares these two, and a viewer without a kernel shows them.
        blocks = self.blocks()
        note = Text("This is a still view. Run the cell to use the controls.", "note")
        return super()._repr_mimebundle_(**kwargs) | {
            "text/plain": formats.text(blocks),
            "text/html": html([*blocks, note]),
        }


def name_in_notebook(table: object) -> str:
    """What the notebook calls a table, so that a line of code runs as shown."""
    names = vars(sys.modules["__main__"])
    return next((name for name, value in names.items() if value is table and name[0] != "_"), "table")


def row(*controls: w.Widget, heading: str = "") -> w.HBox:
    """Controls side by side, wrapping where there is no room."""
    box = w.HBox(controls).add_class("ll-row")
    return w.HBox([w.Label(heading).add_class("ll-heading"), box]).add_class("ll-headed") if heading else box
