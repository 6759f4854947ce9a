"""``report``."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..errors import SOME_VARIABLES, LimitError, LoglinError
from .wording import message


def add_to(commands: Any) -> None:
    """Add the subcommand."""
    report = commands.add_parser(
        "report", help="find a model for a file of data, and write it up as one page"
    )
    add = report.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="text, a spreadsheet, SPSS, Stata, R, ...")
    add("-o", "--output", type=Path, metavar="OUT", help="default: NAME-report.html, beside the file")
    add("--criterion", choices=["bic", "aic"], default="bic", help="what chooses the model; default: bic")
    add("--keep", metavar="TERMS", help='terms to force in, such as "sex:age"')
    add = report.add_argument_group("reading the file").add_argument
    add("--variables", nargs="+", metavar="COLUMN", help="the columns to use; default: all")
    add("--count", metavar="COLUMN", help="the column of frequencies")
    add("--exposure", metavar="COLUMN", help="the column of exposures, to model rates")
    add("--successes", metavar="COLUMN", help="the successes, out of the trials in --count")
    add("--order", nargs="+", action="append", default=[], metavar=("COLUMN", "LEVEL"),
        help="a variable's levels in order; give it once for each variable")  # fmt: skip
    add("--bins", nargs="+", action="extend", type=_bins, metavar="COLUMN=HOW",
        help="age=4 (quantiles), age=width:4, age=cluster:4, age=30,60 (cut points) or age=none")  # fmt: skip
    add("--form", choices=["cases", "frequency", "crosstab"], help="how the file is laid out")
    add("--totals", choices=["yes", "no"], help="whether a level that looks like a total is one")
    add("--blanks", type=int, choices=[0], help="a blank count means no cases")
    add("--header-rows", type=int, metavar="N", help="2 or more, if units or wording stand under the names")
    add("--missing", nargs="+", default=[], metavar="ENTRY", help="entries that stand for a missing value")
    add("--labels", nargs="+", default=[], metavar="ENTRY", help="entries, such as NA, that are not missing")
    add("--sheet", help="the name of the workbook's sheet, or of the object in an .rda file")
    add("--encoding", help="the text's encoding, such as cp1252")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add(
        "--frequencies", action="store_true", help="the counts are frequencies, though they look like weights"
    )
    add = report.add_argument_group("a survey, with one row a respondent").add_argument
    add("--weights", nargs="?", const=True, metavar="COLUMN",
        help="the sampling weights; with no column, says that counts are not percentages")  # fmt: skip
    add("--strata", metavar="COLUMN", help="the strata")
    add("--cluster", metavar="COLUMN", help="the first-stage clusters")
    report.set_defaults(command=_report)


def _bins(text: str) -> tuple[str, Any]:
    name, _, how = text.rpartition("=")
    method, _, size = how.rpartition(":")
    try:
        if name and how == "none":
            return name, None
        if name and "," in how:
            return name, [float(cut) for cut in how.split(",") if cut]
        if name:
            return name, (method or "quantile", int(size))
    except ValueError:
        pass
    raise ArgumentTypeError(f"cannot read {text!r}; write age=4, age=width:4, age=30,60 or age=none")


def _report(options: Namespace) -> None:
    from ..io import read_table
    from ..publish.report import page as report

    if options.file is None and isinstance(options.weights, str):  # as in: report --weights FILE
        options.file, options.weights = Path(options.weights), True
    if options.file is None:
        raise LoglinError("Name the file to report on: loglin-teach report FILE")
    if options.frequencies and options.weights is None:
        options.weights = False
    source = options.file.expanduser()
    output = (options.output or source.parent / f"{source.stem}-report.html").expanduser()
    try:
        table = read_table(
            source,
            options.variables,
            options.count,
            exposure=options.exposure,
            successes=options.successes,
            order={name: levels for name, *levels in options.order},
            bins=dict(options.bins or ()) or None,
            form=options.form,
            totals=None if options.totals is None else options.totals == "yes",
            blanks=options.blanks,
            header_rows=options.header_rows,
            missing=options.missing,
            labels=options.labels,
            sheet=options.sheet,
            encoding=options.encoding,
            decimal=options.decimal,
            weights=options.weights,
            strata=options.strata,
            cluster=options.cluster,
        )
        report.check_destination(output)
        page = report.page(table, source.name, options.criterion, options.keep)
    except LoglinError as error:
        words = message(error)
        if isinstance(error, LimitError) and SOME_VARIABLES not in error.args:
            words += " For a report, choose a few columns with --variables."
        raise LoglinError(words) from None
    report.write(output, page)
    print(f"Wrote {output}")
