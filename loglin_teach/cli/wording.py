"""A refusal's ways out, as they are typed on the command line."""

import re
import shlex
from typing import Any

from ..errors import AmbiguityError, LoglinError, Option


def message(error: LoglinError) -> str:
    """A refusal, with its arguments as options. Each answer to a question has a line to itself."""
    if not isinstance(error, AmbiguityError):
        return error.worded(flag)
    lines = [f"{error.question} Run it again with:"]
    for meaning, arguments in error.answers.items():
        options = " ".join(flag(Option(name, value)) for name, value in arguments.items())
        lines.append(f"  {options}  ({meaning})")
    return "\n".join(lines)


def flag(option: Option) -> str:
    """One argument as an option.

    >>> flag(Option("bins", {"body mass": 4})), flag(Option("totals", False))
    ('--bins "body mass=4"', '--totals no')
    """
    name = f"--{option.name.replace('_', '-')}"
    match option.name, option.value:
        case "weights", True:
            return name
        case "weights", False:
            return "--frequencies"
        case "count", False:
            return "--form cases"
        case _, None:
            return f"and no {name}"
    words = _words(option.value)
    if len(words) == 1 and words[0].startswith("-"):  # it would be taken for another option
        return f"{name}={_quoted(words[0])}"
    return " ".join([name, *map(_quoted, words)])


def _words(value: Any) -> list[str]:
    match value:
        case dict():
            return [f"{column}={'none' if how is None else how}" for column, how in value.items()]
        case list():
            return [str(entry) for entry in value if entry is not ...]
        case bool():
            return ["yes" if value else "no"]
    return [] if value is ... else [str(value)]


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.,=-]+", word):
        return word
    # Every shell takes double quotes, but some still act on these characters inside them.
    return shlex.quote(word) if re.search(r'[$`"!\\]', word) else f'"{word}"'
