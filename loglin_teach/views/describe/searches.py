"""Displays of searches and groupings."""

from collections.abc import Sequence

from ...model_search.group_variables import Grouping
from ...model_search.search import CLOSE, Search
from ...models.model import term_name
from ...models.words import and_list
from ...results import Results
from .. import numbers
from ..document import Block, Cell, Grid, Text
from ..sentences import plural
from . import fits, result_tables

SHOWN_STEPS, SHOWN_MODELS, SHOWN_LINKS, SHOWN_COMBINATIONS = 16, 5, 12, 5
SHOWN_NAMES, FEW_MORE = 12, 3  # so few more are as quick to list as to count
AFTERWARDS = "The data chose this model, so its p-values look better than they would on new data."


def describe(result: object, whole: bool) -> list[Block] | None:
    """The blocks for a search or a grouping."""
    if isinstance(result, Search):
        return search(result, whole)
    return grouping(result, whole) if isinstance(result, Grouping) else None


def captioned(frame: Results, caption: str, most: int | None = None) -> Grid:
    """The first rows of a table of results, under a caption and without its notes."""
    grid = result_tables.results(frame.iloc[:most], True)[0]
    assert isinstance(grid, Grid)
    return grid._replace(caption=caption)


def rule(result: Search) -> str:
    """How a search was made, such as "Backward search by BIC"."""
    by = (
        f"tests at the {100 * result.alpha:g}% level" if result.criterion == "lrt" else result.measure.upper()
    )
    return f"Search by {by}" if result.method == "auto" else f"{result.method.capitalize()} search by {by}"


def compared(result: Search) -> str:
    """How many models a search compared, such as "all 9 models"."""
    models = plural(result.n_models, "model")
    return f"all {models}" if result.complete and result.n_models > 1 else models


def _path(result: Search, whole: bool) -> list[Block]:
    if result.method == "exhaustive":
        return []
    start = fits.title(result.path["fitted"].iloc[0])
    if len(result.path) == 1:
        return [Text(f"No step improved on the starting model, {start}.")]
    cut = 0 if whole else max(len(result.path) - SHOWN_STEPS, 0)
    grid = captioned(result.path.iloc[cut:], f"The path from {numbers.shortened(start, 70)}")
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
    grid = captioned(frame.drop(columns="behind"), caption)
    grid.head[0].append(Cell(f"Δ{name}"))
    for row, model, behind in zip(grid.body, frame["fitted"], frame["behind"], strict=True):
        row[0] = Cell(f"{fits.title(model)} (chosen)" if model == result.best.model else fits.title(model))
        row.append(Cell(numbers.number(behind)))
    close = int((result.ranking["behind"].iloc[1:] < CLOSE).sum())
    if not close or result.criterion == "lrt":
        return [grid]
    rivals = plural(close, "other model") + (" is" if close == 1 else " are")
    if close == len(result.ranking) - 1:
        rivals = f"At least {rivals}"
    return [grid, Text(f"{rivals} within {CLOSE} of the best {name}, which is too close to call.")]


def search_notes(result: Search) -> list[str]:
    """What was forced in, and what the search may have missed."""
    forced = [term_name(m) for m in result.kept.margins if len(m) > 1]
    forced += [term.kind for term in result.kept.cell_terms]
    notes = [f"Forced in: {and_list(forced)}."] if forced else []
    if not result.complete:
        notes.append("A stepwise search can miss the best model.")
    return [*notes, AFTERWARDS]


def search(result: Search, whole: bool) -> list[Block]:
    """The chosen model, the way to it, and the runners-up."""
    best = result.best
    return [
        Text(f"{rule(result)} chose {fits.title(best.model)} from {compared(result)}", "title"),
        *fits.fit(best, whole)[1:],
        *(Text(note, "caution") for note in result.notes),
        *_path(result, whole),
        *ranking(result, None if whole else SHOWN_MODELS),
        Text(" ".join(search_notes(result)), "note"),
        Text("ll.explore(table, result.best)  # opens this model in the explorer", "code"),
    ]


def _names(names: Sequence[str], whole: bool) -> str:
    hidden = len(names) - SHOWN_NAMES
    if whole or hidden <= FEW_MORE:
        return ", ".join(names)
    return f"{', '.join(names[:SHOWN_NAMES])}, and {hidden} more"


def _groups_and_links(result: Grouping, whole: bool) -> list[Block]:
    most, few = (None, None) if whole else (SHOWN_LINKS, SHOWN_COMBINATIONS)
    blocks: list[Block] = [
        Text(f"Group {i}: {_names(group, whole)}") for i, group in enumerate(result.groups[:most], 1)
    ]
    if result.alone:
        blocks.append(Text(f"Linked to nothing: {_names(result.alone, whole)}"))
    links = result.links
    striking = {"More cases than expected": result.over, "Fewer cases than expected": result.under}
    notes = [*links.attrs["notes"], *result.combinations.attrs["notes"]]
    if not whole and len(links) > SHOWN_LINKS:
        notes.append(f"These are the {SHOWN_LINKS} strongest links; .links and .groups have the rest.")
    return [
        *blocks,
        captioned(links, "Links, strongest first", most),
        *(captioned(frame, caption, few) for caption, frame in striking.items() if len(frame)),
        Text(" ".join(notes), "note"),
    ]


def grouping(result: Grouping, whole: bool) -> list[Block]:
    """The groups, the links, the combinations that stand out, and all that was left out."""
    unit, case = ("item", "basket") if result.baskets else ("variable", "case")
    found = f"{plural(len(result.groups), 'group')} and {plural(len(result.edges), 'link')}"
    among = f"{plural(len(result.variables), unit)}, from {plural(result.n, case)}"
    blocks: list[Block] = [Text(f"{found} among {among}", "title")]
    if not result.edges:
        blocks.append(Text(f"No link between two {unit}s is strong enough to lower BIC."))
    else:
        blocks += _groups_and_links(result, whole)
    for reason in dict.fromkeys(result.left_out.values()):
        names = [name for name, why in result.left_out.items() if why == reason]
        blocks.append(Text(f"Left out: {_names(names, whole)} ({reason}).", "note"))
    blocks += [Text(note, "note") for note in result.notes]
    if result.weighted:
        blocks.append(Text("The counts are not whole, and BIC takes their total as n.", "caution"))
    return blocks
