"""The report's sections, and the file that holds them."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np

from ...errors import LoglinError
from ...fitting.fit import Fit, fit, require_table
from ...inference.comparison import compare
from ...model_search.search import Search, search
from ...models.model import term_name
from ...results import results
from ...safe_writing import write_whole
from ...tables.table import Table
from ...views import diagrams, palette, sentences
from ...views.crosstab import crosstab
from ...views.describe import fits, searches, tables
from ...views.document import Block, Grid, Row, Text
from ...views.html import html
from ..checksum import require_replaceable, sealed
from .findings import Finding, findings, headline
from .pictures import mosaics
from .usual_order import in_usual_order
from .wide_tables import narrowed

LISTED_CELLS, SHOWN = 600, 8
FEW = 5  # a cell with fewer cases than this, observed and expected, has no residual worth reading


def page(table: Table, name: str, criterion: str = "bic", keep: str | None = None) -> str:
    """The report on a table, as HTML. ``name`` is its heading.

    >>> "admit and gender are independent within each level" in page(ll.load("ucb_admissions"), "UCB")
    True
    """
    table = in_usual_order(require_table(table))
    if table.exposure is not None:
        baseline, against = fit(table, []), "equal rates"
    elif len(table.variables) == 1:
        baseline, against = fit(table, []), "equal counts"
    else:
        baseline, against = fit(table), "independence"
    if len(table.variables) == 1:
        result = None
        best = min(baseline, fit(table), key=lambda f: f.aic if criterion == "aic" else f.bic)
    else:
        result = search(table, criterion, keep=keep)
        best = result.best
    # The chosen model's residuals show what is left over; those of the baseline show what it explains.
    views = {against: baseline} | (
        {"the chosen model": best} if best.df_spare < baseline.df_spare and best.df else {}
    )
    found = findings(best)
    sections = {
        "The picture": mosaics(best, baseline, against, found),
        "The table as read": _html(_as_read(table)),
        "The models compared": _html(_compared(result, {against: baseline, "chosen": best}, criterion)),
        "The chosen model": _html(_chosen(best, found)),
        "Cells that stand out": _html(_standing_out(views)),
        "Cautions": _html(_cautions(best, result)),
    }
    summary = headline(best, found, criterion)
    body = "".join(f"<h2>{heading}</h2>\n{content}\n" for heading, content in sections.items())
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(name)}: log-linear report</title>\n<style>\n{style}</style>\n"
        f"<header><h1><small>Log-linear report</small>{escape(name)}</h1>{html(summary)}</header>\n"
        f"<main>\n{body}</main>\n</html>\n"
    )


def _html(blocks: list[Block]) -> str:
    return html(narrowed(blocks), live=True)


def _as_read(table: Table) -> list[Block]:
    if table.counts.size <= LISTED_CELLS:
        return tables.table(table, True)
    notes = [block for block in tables.table(table, False) if isinstance(block, Text)][: len(table.notes) + 1]
    margins: list[Block] = [
        crosstab({name: levels}, table.margin(name).counts, whole=True)
        for name, levels in table.levels.items()
    ]
    return [
        *notes,
        Text("The table is too large to list, so here are each variable's totals."),
        Row(margins),
    ]


def _compared(result: Search | None, named: dict[str, Fit], criterion: str) -> list[Block]:
    named["saturated"] = fit(named["chosen"].table, "saturated")
    landmarks = searches.captioned(compare(named).drop(columns="dissimilarity"), "For scale")
    reading = (
        f"G² measures how far a model is from the counts, and {criterion.upper()} sets that against how "
        "simple the model is. Lower is better; the saturated model, which reproduces every count, scores 0."
    )
    if result is None:
        return [Text(reading), landmarks._replace(caption="")]
    how = f"{searches.rule(result)} compared {searches.compared(result)}. "
    letters = result.best.model.initials or {}
    key = "Each bracket holds variables that the model lets interact. " + ", ".join(
        f"{letter} = {name}" for name, letter in letters.items()
    )
    return [Text(how + reading), *searches.ranking(result, SHOWN), Text(key, "note"), landmarks]


def _chosen(best: Fit, found: list[Finding]) -> list[Block]:
    model = best.model
    blocks: list[Block] = [*fits.fit(best, True)[:3]]
    if found:
        rows = [
            {"term": term_name(each.term), "delta_g2": each.g2, "delta_df": each.df, "p_value": each.p_value}
            for each in found
        ]
        losses = results(rows, "term")
        graph = diagrams.graph(model.variables, model.edges(), "Lines join associated variables", 300, 200)
        blocks.append(Row([searches.captioned(losses, "What dropping each term would cost"), graph]))
    return [*blocks, Text(best.code(), "code")]


def _standing_out(views: dict[str, Fit]) -> list[Block]:
    blocks: list[Block] = []
    for name, fitted in views.items():
        table, expected = fitted.table, np.asarray(fitted.expected)
        residuals = np.nan_to_num(np.asarray(fitted.residuals()))
        bands = np.where(np.maximum(table.counts, expected) >= FEW, palette.bands(residuals), 0)
        cells = sorted(map(tuple, np.argwhere(bands)), key=lambda cell: -round(abs(residuals[cell]), 8))
        if not cells:
            blocks.append(Text(f"No cell stands out against {name}."))
            continue
        rows = [
            {
                "cell": table.cell_name(c),
                "observed": table.counts[c],
                "expected": expected[c],
                "residual": residuals[c],
            }
            for c in cells[:SHOWN]
        ]
        cut = f": the first {SHOWN} of {len(cells):,}" if len(cells) > SHOWN else ""
        blocks.append(
            _shaded(
                searches.captioned(results(rows, "cell"), f"Against {name}{cut}"), [bands[c] for c in cells]
            )
        )
    note = (
        f"A cell stands out if its Pearson residual is beyond 2 and it has at least {FEW} cases, observed or "
        "expected. In a large table a few will do so by chance."
    )
    return [*blocks, Text(note, "note")]


def _shaded(grid: Grid, bands: Sequence[int]) -> Grid:
    body = [
        [*row[:-1], row[-1]._replace(band=int(band))] for row, band in zip(grid.body, bands, strict=False)
    ]
    return grid._replace(body=body)


def _cautions(best: Fit, result: Search | None) -> list[Block]:
    notes = searches.search_notes(result) if result else []
    if best.table.dropped:
        rows = sentences.plural(best.table.dropped, "row")
        notes.append(
            f"Leaving out {rows} with missing values can bias the result, if those differ from the rest."
        )
    if best.rejected:
        notes.append(
            "The test rejects the chosen model: it is a simple summary, and some real pattern remains."
        )
    if best.design is None:
        notes.append(
            "Every figure assumes a simple random sample. For a survey, name its design with --weights, "
            "--strata and --cluster."
        )
    notes.append(
        "An association is not a cause. A variable that is not in the table could create it, or hide one."
    )
    return [*sentences.cautions(best), *(Text(note, "caution") for note in notes)]


def check_destination(path: Path) -> None:
    """Refuse to replace anything but an earlier report that nobody has edited."""
    if not path.parent.is_dir():
        raise LoglinError(f"There is no folder {path.parent}. Make it, or choose another place with -o.")
    require_replaceable(path, way_out="Choose another name with -o.")


def write(path: Path, text: str) -> None:
    """Save a page under a checksum, by which a later run knows that it may replace it."""
    check_destination(path)
    content = text.encode("utf-8", "replace")
    write_whole(path, sealed(path.name, content))
