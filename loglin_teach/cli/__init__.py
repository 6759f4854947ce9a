"""The ``loglin-teach`` command. Each module of this package adds its own subcommands."""

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from ..errors import LoglinError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    parser = argparse.ArgumentParser(prog="loglin-teach", description="A course in log-linear models.")
    parser.add_argument("--version", action="version", version=version("loglin-teach"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").add_to(commands)
    options = parser.parse_args(arguments)
    try:
        return options.run(options) or 0
    except (LoglinError, OSError) as error:
        print(f"loglin-teach: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
