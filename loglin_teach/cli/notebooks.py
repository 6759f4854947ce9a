"""``start`` and ``refresh``."""

import os
from argparse import REMAINDER, Namespace
from pathlib import Path
from typing import Any

from ..course.notebooks import chapters, copy_missing, refresh
from ..errors import LoglinError


def add_to(commands: Any) -> None:
    """Add the subcommands."""
    start = commands.add_parser("start", help="copy the chapters into a folder and open JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path("loglin-course"), help="default: loglin-course"
    )
    start.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    start.add_argument("--lab", nargs=REMAINDER, default=[], help="pass the remaining options to JupyterLab")
    start.set_defaults(run=_start)

    again = commands.add_parser("refresh", help="run notebooks and store their outputs, ready for nbval")
    again.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="notebooks, or folders of them")
    again.set_defaults(run=_refresh)


def _start(options: Namespace) -> None:
    folder = options.folder.expanduser().resolve()
    added = copy_missing(folder)
    print(f"Added {len(added)} notebooks, and kept {len(chapters()) - len(added)} as they were.", flush=True)
    if options.copy_only:
        return
    from jupyterlab.labapp import main as lab

    os.chdir(folder)
    lab([first.name for first in chapters()[:1]] + options.lab)


def _refresh(options: Namespace) -> None:
    for given in options.paths:
        paths = sorted(given.glob("*.ipynb")) if given.is_dir() else [given]
        if not paths:
            raise LoglinError(f"There are no notebooks in {given}.")
        for path in paths:
            refresh(path)
            print(f"Refreshed {path.name}", flush=True)
