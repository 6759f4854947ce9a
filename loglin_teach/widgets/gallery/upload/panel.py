"""The upload widget's controls."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from .... import limits
from ....errors import AmbiguityError, Option
from ....io.request import FORMS
from ....tables.table import Table
from ....views.describe import tables
from ....views.document import Block, Markup, Text
from ....views.html import tag
from ...controls import Button, Group, Menu, Switch, row
from ...panel import Panel
from ..explore.panel import Explorer
from .chooser import FileChooser
from .state import Upload

AUTOMATIC = {"automatic": None}
ENCODINGS = {
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Japanese": "cp932",
    "Chinese": "gbk",
    "old Mac": "mac_roman",
    "Unicode": "utf-8",
}
# A menu with no options of its own lists the file's sheets, or its columns of numbers.
CORRECTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "sheet": ("Sheet", {}),
    "form": ("Form", {meaning: form for form, meaning in FORMS.items()}),
    "count": ("Counts in", {}),
    "exposure": ("Exposure in", {}),
    "weights": ("Weights in", {}),
    "totals": ("Totals", {"leave out": True, "keep as levels": False}),
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}),
    "encoding": ("Text", ENCODINGS),
}
CONTROLS = {name: f"the “{label}” menu" for name, (label, _) in CORRECTIONS.items()} | {
    "variables": "the “Variables” buttons",
    "bins": "its “Bins” menu",
    "missing": "the “Missing codes” box",
}
METHODS = {"every value": None, "equal counts": "quantile", "equal widths": "width", "clusters": "cluster"}
MOST_ORDERED = 30  # levels
PROMPT = (
    f"Choose a file of up to {limits.FILE_BYTES // 10**6} MB: CSV, a spreadsheet, SPSS, Stata, R, Parquet or "
    "ARFF. A copy is kept beside this notebook, so that the code shown here will run later."
)


def _control(option: Option) -> str:
    """A way out of a refusal, as the control that takes it, or else as an argument of ``read_table``."""
    return CONTROLS.get(option.name, f"{option} in ll.read_table()")


def _for_the_panel(block: Block) -> Block:
    """A table's note, with any argument that it names replaced by its control."""
    if not isinstance(block, Text):
        return block
    text = block.text.replace("pass weights=", "use weights=")
    return block._replace(text=re.sub(r"\b(encoding|weights)=('.*')?", lambda name: CONTROLS[name[1]], text))


class Uploader(Panel):
    """A file, how it was read, and the explorer on its table. Make one with ``ll.widgets.upload``."""

    def __init__(self, source: str | Path | None = None) -> None:
        super().__init__()
        self.state = None if source is None else Upload(Path(source))
        self.explorer: Explorer | None = None
        self.file = FileChooser(self, "Choose a file", self._load)
        self.again_button = self.button("Start again", self._again, "Forget the corrections and answers")
        self.open_button = self.button("Open the explorer", self._open)
        self.menus = {
            name: self.menu(label, AUTOMATIC, partial(self._correct, name))
            for name, (label, _) in CORRECTIONS.items()
        }
        self.missing = self.text_box("Missing codes", self._missing)
        self.bins = self.slider("Number of bins", 4, 2, 10, 1, self._bins)
        self.adjusted = self.menu("Variable", AUTOMATIC)
        self.new_name = self.text_box("Call it", self._rename)
        self.switches: dict[str, Switch] = {}
        self.methods: dict[str, Menu] = {}
        self.answers: dict[str, Button] = {}
        self.levels: dict[str, Button] = {}
        self.show()

    @property
    def table(self) -> Table | None:
        """The table as it is now read, if there is one."""
        return self.state.table if self.state else None

    def _load(self, path: Path) -> None:
        self.state = Upload(path)

    def _again(self) -> None:
        if self.state:
            self._load(self.state.path)

    def _correct(self, name: str, value: Any) -> None:
        if self.state:
            self.state.correct(**{name: value})

    def _missing(self, text: str) -> None:
        self._correct("missing", [entry.strip() for entry in text.split(",") if entry.strip()] or None)

    def _bins(self, number: float) -> None:
        if self.state:
            self.state.bins = int(number)
            self.state.count()

    def _rename(self, new: str) -> None:
        if self.state:
            self.state.rename(self.adjusted.value, new)

    def _open(self) -> None:
        if self.state and self.table is not None:
            self.explorer = Explorer(self.table, code=self.state.code, inside=self)

    def pointing_at(self, key: str) -> tuple[str, list[str]]:
        """Whatever the explorer says."""
        return self.explorer.pointing_at(key) if self.explorer else ("", [])

    def blocks(self) -> list[Block]:
        """The table as read, or the question that stands in its way."""
        state = self.state
        if state is None:
            return [Text(PROMPT)]
        title = Text(state.path.name, "title")
        if isinstance(state.problem, AmbiguityError):
            answers = Markup(row(*self.answers.values()).markup(), " / ".join(self.answers))
            return [title, Text(state.problem.question, "caution"), answers]
        if state.problem is not None:
            return [title, Text(state.problem.worded(_control), "caution")]
        if state.table is None:
            return [title, Text("Choose the variables of the table.")]
        code = Text(f"table = {state.code}", "copy")
        if (inner := self.explorer) is None:
            return [title, *map(_for_the_panel, tables.table(state.table, False)), code]
        head = inner.pinned_html + tag("div", inner.controls_html, class_="ll-controls")
        return [
            title,
            code,
            Markup(tag("div", head + inner.body_html + inner.later_html, class_="ll-inner"), ""),
        ]

    def sync(self) -> None:
        """Offer the controls that suit the file, and close an explorer whose table has changed."""
        if self.explorer and self.explorer.state.table is not self.table:
            self.explorer = None
        self.open_button.disabled, self.again_button.disabled = self.table is None, self.state is None
        self.rows = [row(self.file, self.again_button, self.open_button)]
        if (state := self.state) is None:
            return
        answers = state.problem.answers if isinstance(state.problem, AmbiguityError) else {}
        self.answers = {
            text: self.button(text, partial(state.correct, **how)) for text, how in answers.items()
        }
        self.rows += [self._reading(state), *self._variables(state), *self._adjustments(state)]

    def _reading(self, state: Upload) -> Group:
        for name, menu in self.menus.items():
            chosen = state.options.get(name)
            found = state.request.sheets if name == "sheet" else state.numeric
            options = AUTOMATIC | (CORRECTIONS[name][1] or {each: each for each in found})
            menu.options = [
                *options.items(),
                *([] if chosen in options.values() else [(str(chosen), chosen)]),
            ]
            menu.value = chosen
        self.missing.value = ", ".join(state.options.get("missing", ()))
        useful = [menu for menu in self.menus.values() if len(menu.options) > 1]
        return row(*useful, self.missing, heading="Correct how it was read", folded=True)

    def _variables(self, state: Upload) -> list[Group]:
        self.switches = {
            name: self.switch(name, partial(state.choose, name), name in state.variables)
            for name in state.offered
        }
        self.methods = {
            name: self.menu(name, METHODS, partial(state.bin, name), method)
            for name, method in state.methods.items()
            if name in state.variables
        }
        self.bins.value = state.bins
        slider = [self.bins] if any(menu.value for menu in self.methods.values()) else []
        groups = [
            row(*self.switches.values(), heading="Variables"),
            row(*self.methods.values(), *slider, heading="Bins"),
        ]
        return [group for group in groups if group.members]

    def _adjustments(self, state: Upload) -> list[Group]:
        if not state.variables:
            return []
        self.adjusted.options = [(name, name) for name in state.variables]
        if self.adjusted.value not in state.variables:
            self.adjusted.value = state.variables[0]
        name = self.adjusted.value
        self.new_name.value = state.names.get(name, name)
        levels = state.table.levels[self.new_name.value] if state.table else ()
        self.levels = {
            level: self.button(level, partial(state.order, name, [*(x for x in levels if x != level), level]))
            for level in levels[:MOST_ORDERED]
        }
        order = row(*self.levels.values(), heading="Click a level to move it last:")
        return [
            row(
                self.adjusted,
                self.new_name,
                order,
                heading="Rename a variable, or order its levels",
                folded=True,
            )
        ]


def upload(source: str | Path | None = None) -> Uploader:
    """Upload a file, check how it was read, choose its variables, and open the explorer on them.

    ``source`` is a file to start with. The table is also at hand as ``.table``.

    Parameters
    ----------
    source : path, optional

    Returns
    -------
    Uploader

    Examples
    --------
    >>> ll.widgets.upload(ll.data_path("housing_train.arff")).table.shape
    (3, 4, 2, 3)
    """
    return Uploader(source)
