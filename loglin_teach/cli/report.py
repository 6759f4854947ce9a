"""``report``."""

import ast
import re
import shlex
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..errors import LimitError, LoglinError

READING = (
    "variables", "count", "exposure", "bins", "form", "totals", "blanks", "missing", "sheet", "encoding",
    "decimal", "weights", "strata", "cluster", "header_rows",
)  # fmt: skip
QUOTED = r"""'[^']*'|"[^"]*\""""
# Quoted text is matched first, so that a label such as 'a count=1' is left as it is.
ARGUMENT = re.compile(rf"(?<!\w)(?:{QUOTED}|({'|'.join(READING)})=(\[[^\]]*\]|\{{[^}}]*\}}|{QUOTED}|\w+|))")
SPELLINGS = {"True": "yes", "False": "no", "None": "none"}


def add_to(commands: Any) -> None:
    """Add the subcommand."""
    report = commands.add_parser(
        "report", help="find a model for a file of data, and write it up as one page"
    )
    add = report.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="CSV, TSV, xlsx or ARFF")
    add("-o", "--output", type=Path, metavar="OUT", help="default: NAME-report.html, beside the file")
    add("--criterion", choices=["bic", "aic"], default="bic", help="what chooses the model; default: bic")
    add("--keep", metavar="TERMS", help='terms to force in, such as "sex:age"')
    add = report.add_argument_group("reading the file").add_argument
    add("--variables", nargs="+", metavar="COLUMN", help="the columns to use; default: all")
    add("--count", metavar="COLUMN", help="the column of frequencies")
    add("--exposure", metavar="COLUMN", help="the column of exposures, to model rates")
    add("--bins", nargs="+", action="extend", type=_bins, metavar="COLUMN=HOW",
        help="age=4 (quantiles), age=width:4, age=cluster:4, age=30,60 (cut points) or age=none")  # fmt: skip
    add("--form", choices=["cases", "frequency", "crosstab"], help="how the file is laid out")
    add("--totals", choices=["yes", "no"], help="whether a level that looks like a total is one")
    add("--blanks", type=int, choices=[0], help="a blank count means no cases")
    add("--header-rows", type=int, metavar="N", help="2 or more, if units or wording stand under the names")
    add("--missing", nargs="+", default=[], metavar="ENTRY", help="entries that stand for a missing value")
    add("--sheet", help="the name of the workbook's sheet")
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
    report.set_defaults(run=_report)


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


def _option(name: str, value: Any) -> str:
    """An argument of ``read_table`` as it is typed on the command line."""
    flag = f"--{name.replace('_', '-')}"
    if name == "weights" and isinstance(value, bool):
        return flag if value else "--frequencies"
    if name == "count" and value is False:
        return "--form cases"
    if value is None:
        return f"and no {flag}"
    if isinstance(value, dict):
        value = [f"{column}={SPELLINGS.get(str(how), how)}" for column, how in value.items()]
    values = value if isinstance(value, list) else [value]
    words = [SPELLINGS[str(v)] if isinstance(v, bool) else str(v) for v in values if v is not ...]
    return ("=" if len(words) == 1 and words[0].startswith("-") else " ").join([flag, *map(_quoted, words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.,=-]+", word):
        return word
    # Every shell takes double quotes, but some still act on these characters inside them.
    return shlex.quote(word) if re.search(r'[$`"!\\]', word) else f'"{word}"'


def _respelled(argument: re.Match[str]) -> str:
    name, value = argument.groups()
    if name is None:
        return argument[0]
    try:
        return _option(name, ast.literal_eval(value or "[]"))
    except (ValueError, SyntaxError):
        return argument[0]


def _message(error: LoglinError) -> str:
    """A refusal, with its ways out as options."""
    from ..errors import AmbiguityError

    if isinstance(error, AmbiguityError):
        ways = [
            f"  {' '.join(_option(*argument) for argument in arguments.items())}  ({meaning})"
            for meaning, arguments in error.answers.items()
        ]
        return "\n".join([f"{error.question} Run it again with:", *ways])
    message = ARGUMENT.sub(_respelled, str(error))
    if isinstance(error, LimitError) and "--variables" not in message:
        message += " For a report, choose a few columns with --variables."
    return message


def _report(options: Namespace) -> None:
    from ..course import report
    from ..tables.reading import read_table

    if options.file is None and isinstance(options.weights, str):  # as in: report --weights FILE
        options.file, options.weights = Path(options.weights), True
    if options.file is None:
        raise LoglinError("Name the file to report on: loglin-teach report FILE")
    if options.frequencies and options.weights is None:
        options.weights = False
    source = options.file.expanduser()
    output = (options.output or source.parent / f"{source.stem}-report.html").expanduser()
    reading = {name: getattr(options, name) for name in READING}
    reading |= {
        "bins": dict(options.bins or ()) or None,
        "totals": options.totals and options.totals == "yes",
    }
    try:
        table = read_table(source, **reading)
        report.check_destination(output)
        page = report.page(table, source.name, options.criterion, options.keep)
    except LoglinError as error:
        raise LoglinError(_message(error)) from None
    report.write(output, page)
    print(f"Wrote {output}")
