"""Displays of searches and groupings."""

from typing import TYPE_CHECKING

from ...models.model import term_name
from ...models.statements import and_list
from ...selection.search import CLOSE, Search
from .. import numbers
from ..document import Block, Cell, Grid, Text
from ..sentences import plural
from . import fits, tables

if TYPE_CHECKING:
    from ...results import Results

SHOWN_STEPS, SHOWN_MODELS = 16, 5
AFTERWARDS = "The data chose this model, so its p-values look better than they would on new data."


def _captioned(frame: "Results", caption: str, most: int | None) -> Grid:
    grid = tables.results(frame.iloc[:most], True)[0]
    assert isinstance(grid, Grid)
    return grid._replace(caption=caption)


def rule(result: Search) -> str:
    """How a search was made, such as "Backward search by BIC"."""
    by = (
        f"tests at the {100 * result.alpha:g}% level" if result.criterion == "lrt" else result.measure.upper()
    )
    return f"{result.method.capitalize()} search by {by}"


def _path(result: Search, whole: bool) -> list[Block]:
    if result.method == "exhaustive":
        return []
    start = fits.title(result.path["fitted"].iloc[0])
    if len(result.path) == 1:
        return [Text(f"No step improved on the starting model, {start}.")]
    cut = 0 if whole else max(len(result.path) - SHOWN_STEPS, 0)
    grid = _captioned(result.path.iloc[cut:], f"The path from {numbers.shortened(start, 70)}", None)
    blocks: list[Block] = [grid]
    if cut:
        blocks.append(Text(f"These are the last {SHOWN_STEPS} steps; .path has all of them.", "note"))
    if (result.path["delta_df"].iloc[cut:] == 0).any():
        blocks.append(
            Text("Where Δdf is 0 the term had nothing to estimate, so the fit is unchanged.", "note")
        )
    return blocks


def ranking(result: Search, most: int | None) -> list[Block]:
    """The best models, and whether the choice between them is clear."""
    frame, name = result.ranking.iloc[:most], result.measure.upper()
    caption = f"The best {'of all models' if result.method == 'exhaustive' else 'models met'}, by {name}"
    grid = _captioned(frame.drop(columns="behind"), caption, None)
    grid.head[0].append(Cell(f"Δ{name}"))
    for row, model, behind in zip(grid.body, frame["fitted"], frame["behind"], strict=True):
        row[0] = Cell(fits.title(model) + " (chosen)" * (model == result.best.model))
        row.append(Cell(numbers.number(behind)))
    close = int((result.ranking["behind"].iloc[1:] < CLOSE).sum())
    if not close or result.criterion == "lrt":
        return [grid]
    rivals = plural(close, "other model") + (" is" if close == 1 else " are")
    rivals = "At least " * (close == len(result.ranking) - 1) + rivals
    return [grid, Text(f"{rivals} within {CLOSE} of the best {name}, which is too close to call.")]


def search_notes(result: Search) -> list[str]:
    """What was forced in, and what the search may have missed."""
    forced = [term_name(m) for m in result.kept.margins if len(m) > 1]
    forced += [term.kind for term in result.kept.cell_terms]
    notes = [f"Forced in: {and_list(forced)}."] if forced else []
    if result.method != "exhaustive":
        notes.append("A stepwise search can miss the best model.")
    return [*notes, AFTERWARDS]


def search(result: Search, whole: bool) -> list[Block]:
    """The chosen model, the way to it, and the runners-up."""
    best = result.best
    return [
        Text(
            f"{rule(result)} chose {fits.title(best.model)} from {plural(result.n_models, 'model')}", "title"
        ),
        *fits.fit(best, whole)[1:],
        *(Text(note, "caution") for note in result.notes),
        *_path(result, whole),
        *ranking(result, None if whole else SHOWN_MODELS),
        Text(" ".join(search_notes(result)), "note"),
        Text("ll.explore(table, result.best)  # opens this model in the explorer", "code"),
    ]
