"""From an uploaded file to the explorer, without code."""

from collections.abc import Container
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from ... import limits
from ...errors import AmbiguityError, LoglinError, Option
from ...io.column_values import holds_values
from ...io.pipeline import read
from ...io.reading import Reading
from ...io.request import FORMS, Request
from ...tables.columns import FEW_CODES, FEW_VALUES
from ...tables.table import Table
from ...views.describe import tables
from ...views.document import Block, Text
from ..panel import Panel, row
from .explore.panel import Explorer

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
CORRECTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "form": ("Form", {meaning: form for form, meaning in FORMS.items()}),
    "count": ("Counts in", {}),
    "totals": ("Totals", {"leave out": True, "keep as levels": False}),
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}),
    "encoding": ("Text", ENCODINGS),
}
METHODS = {"every value": None, "equal counts": "quantile", "equal widths": "width", "clusters": "cluster"}
MOST_OFFERED = 80
FIRST_CHOICE = 4  # variables, where a file has more than the explorer takes
PROMPT = "Choose a CSV, TSV, xlsx or ARFF file of up to 10 MB. For a larger one, use ll.read_table()."
# Jupyter's server drops a message of more than 10 MiB. Python never hears of it, and the chooser then jams.
TOO_LARGE = "Stuck? The limit is 10 MB: start again."


def _too_many_to_show(values: Any) -> bool:
    """Whether numbers are better binned than listed. A short file has fewer repeats to prove them codes."""
    return values.nunique() > max(FEW_CODES, min(FEW_VALUES, len(values) / 2))


def _control(option: Option) -> str:
    """A way out of a refusal, as the control that takes it, or else as an argument of ``read_table``."""
    if option.name in CORRECTIONS:
        return f"the “{CORRECTIONS[option.name][0]}” menu"
    controls = {
        "variables": "the “Variables” buttons",
        "bins": "its “Bins” menu",
        "missing": "the “Missing” box",
    }
    return controls.get(option.name, f"{option} in ll.read_table()")


class Upload:
    """A file, the user's choices, and the table or the problem that they lead to."""

    def __init__(self, name: str, source: Any) -> None:
        self.name, self.source = name, source
        self.options: dict[str, Any] = {}
        self.methods: dict[str, str | None] = {}
        self.numeric: list[str] = []  # the columns that could hold counts
        self.bins = 4
        self.correct()

    def correct(self, **options: Any) -> None:
        """Read the file again with more arguments. None takes one back."""
        if options.get("form") in ("cases", "crosstab"):
            options["count"] = None
        elif options.get("count"):
            options = {"form": None, "weights": None} | options
        wanted = options.pop("bins", ())
        self.options = {name: value for name, value in (self.options | options).items() if value is not None}
        self.request = Request(**self.options)
        self.reading: Reading | None = None
        self.table: Table | None = None
        self.problem: LoglinError | None = None
        self.offered: list[str] = []
        try:
            self.reading = reading = read(self.source, self.request)
        except LoglinError as error:
            self.problem, self.methods = error, {}
            return
        self._offer(reading, wanted)
        self.count()

    def _offer(self, reading: Reading, to_bin: Container[str]) -> None:
        """List the columns to choose among, and make a first choice of variables and bins."""
        if reading.form != "crosstab":
            self.numeric = [name for name, values in reading.columns.items() if holds_values(values)]
        taken = [reading.count, self.request.exposure, *self.request.sampling.columns]
        self.offered = [name for name in reading.columns if name not in taken][:MOST_OFFERED]
        usable = [name for name in self.offered if name not in reading.spare]
        self.variables = usable if len(usable) <= limits.EXPLORER_VARIABLES else usable[:FIRST_CHOICE]
        self.variables = self.options.get("variables", self.variables)
        self.methods = {}
        for name in usable:
            values = reading.columns[name]
            if holds_values(values) and values.nunique() > self.bins and name != self.request.successes:
                self.methods[name] = "quantile" if name in to_bin or _too_many_to_show(values) else None

    def choose(self, name: str, on: bool) -> None:
        """Add a variable to the table, or take it out."""
        self.variables = [v for v in self.offered if (on if v == name else v in self.variables)]
        self.count()

    @property
    def choices(self) -> dict[str, Any]:
        """The arguments that pick and bin the variables."""
        bins = {v: m and (m, self.bins) for v, m in self.methods.items() if v in self.variables}
        return {"variables": self.variables} | ({"bins": bins} if bins else {})

    def count(self) -> None:
        """Make the table of the chosen variables."""
        if self.reading is None:
            return
        self.table = self.problem = None
        if self.variables:
            try:
                self.table = self.reading.table(
                    replace(self.request, notes=[*self.request.notes], **self.choices)
                )
            except LoglinError as error:
                self.problem = error

    @property
    def code(self) -> str:
        """The call that gives the same table."""
        arguments = "".join(
            f", {name}={value!r}" for name, value in (self.choices | self.options | self.choices).items()
        )
        return f"table = ll.read_table({self.name!r}{arguments})"


class Uploader(Panel):
    """A file, how it was read, and the explorer on its table. Make one with ``ll.widgets.upload``."""

    def __init__(self, source: str | Path | None = None) -> None:
        super().__init__()
        self.state = None if source is None else Upload(Path(source).name, source)
        self.explorer: Explorer | None = None
        self.chooser = w.Box()
        self._new_chooser()
        self.again_button = self.button("Start again", self._again, "Forget the corrections and answers")
        self.menus = {
            name: self.menu(label, AUTOMATIC | options, partial(self._correct, name))
            for name, (label, options) in CORRECTIONS.items()
        }
        missing = w.Text(description="Missing", placeholder="NA, -9", continuous_update=False)
        missing.layout.width = "170px"
        self.missing = self.watch(missing, self._missing)
        self.bins = self.slider("Number of bins", 4, 2, 10, 1, self._bins)
        self.open_button = self.button("Open the explorer", self._open)

        self.switches: dict[str, w.ToggleButton] = {}
        self.methods: dict[str, w.Dropdown] = {}
        self.answers: dict[str, w.Button] = {}
        self.above, self.below = w.VBox(), w.VBox()
        self._laid_out: object = None
        self.show(row(self.chooser, self.again_button, self.open_button, w.Label(TOO_LARGE)), self.above)
        self.children = [*self.children, self.below]

    @property
    def table(self) -> Table | None:
        """The table as it is now read, if there is one."""
        return self.state.table if self.state else None

    def _uploaded(self, files: tuple[Any, ...]) -> None:
        if files:
            self.state = Upload(files[0]["name"], bytes(files[0]["content"]))

    def _new_chooser(self) -> None:
        self.file = self.watch(w.FileUpload(description="Choose a file"), self._uploaded)
        self.file.layout.width = "auto"
        self.chooser.children = [self.file]

    def _again(self) -> None:
        self._new_chooser()
        if self.state:
            self.state = Upload(self.state.name, self.state.source)

    def _correct(self, name: str, value: Any) -> None:
        if self.state:
            self.state.correct(**{name: value})

    def _missing(self, text: str) -> None:
        self._correct("missing", [entry.strip() for entry in text.split(",") if entry.strip()] or None)

    def _bins(self, number: float) -> None:
        if self.state:
            self.state.bins = int(number)
            self.state.count()

    def _method(self, state: Upload, name: str, method: str | None) -> None:
        state.methods[name] = method
        state.count()

    def _open(self) -> None:
        if self.table is not None:
            self.explorer = Explorer(self.table)

    def refresh(self, problem: str = "") -> None:
        """Redraw, first closing an explorer whose table has changed."""
        if self.explorer and self.explorer.state.table is not self.table:
            self.explorer = None
        super().refresh(problem)

    def blocks(self) -> list[Block]:
        """The table as read, or the question that stands in its way."""
        state = self.state
        if state is None:
            return [Text(PROMPT)]
        title = Text(state.name, "title")
        if isinstance(state.problem, AmbiguityError):
            return [title, Text(state.problem.question, "caution")]
        if state.problem is not None:
            return [title, Text(state.problem.worded(_control), "caution")]
        if state.table is None:
            return [title, Text("Choose the variables of the table.")]
        shown = tables.table(state.table, False)
        if self.explorer:  # which shows the counts itself
            shown = [Text(note, "note") for note in state.table.notes]
        return [title, *shown, Text(state.code, "code")]

    def sync(self) -> None:
        """Offer the controls that suit the file."""
        state = self.state
        self.open_button.disabled = self.table is None
        if state is None:
            return

        counts = dict.fromkeys([*state.numeric, *filter(None, [state.options.get("count")])])
        self.menus["count"].options = [*AUTOMATIC.items(), *((name, name) for name in counts)]
        for name, menu in self.menus.items():
            # By position, as a value of None would show as no choice at all.
            menu.index = [value for _, value in menu.options].index(state.options.get(name))
        self.missing.value, self.bins.value = ", ".join(state.options.get("missing", ())), state.bins
        if self._laid_out is not state.request:
            self._laid_out = state.request
            self._lay_out(state)
        for name, menu in self.methods.items():
            menu.layout.display = None if name in state.variables else "none"
        binning = any(method and name in state.variables for name, method in state.methods.items())
        self.bins.layout.display = None if binning else "none"
        answers = state.problem.answers if isinstance(state.problem, AmbiguityError) else {}
        self.answers = {
            text: self.button(text, partial(state.correct, **how)) for text, how in answers.items()
        }

        self.below.children = [self.explorer or row(*self.answers.values())]

    def _lay_out(self, state: Upload) -> None:
        self.switches = {
            name: self.switch(name, partial(state.choose, name), name in state.variables)
            for name in state.offered
        }
        self.methods = {
            name: self.menu(
                name, METHODS, partial(self._method, state, name), index=[*METHODS.values()].index(method)
            )
            for name, method in state.methods.items()
        }
        rows = [row(*self.menus.values(), self.missing, heading="Reading")]
        rows += [row(*self.switches.values(), heading="Variables")] if self.switches else []
        rows += [row(*self.methods.values(), self.bins, heading="Bins")] if self.methods else []
        self.above.children = rows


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
