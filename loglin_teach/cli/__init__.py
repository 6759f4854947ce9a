"""The ``loglin-teach`` command. Each module of this package adds its own subcommands."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper

from ..errors import LoglinError
from . import homework, notebooks, report, site


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    parser = argparse.ArgumentParser(prog="loglin-teach", description="A course in log-linear models.")
    parser.add_argument("--version", action="version", version=version("loglin-teach"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (notebooks, report, homework, site):
        module.add_to(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, TextIOWrapper):  # a name that the console cannot print must not stop the work
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return options.command(options) or 0
    except (LoglinError, OSError) as error:
        print(f"loglin-teach: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("loglin-teach: Interrupted.", file=sys.stderr)
        return 130
