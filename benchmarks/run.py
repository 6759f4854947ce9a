"""Run the benchmarks and print Markdown tables: ``python benchmarks/run.py [PART ...]``.

``peers`` needs R with MASS and survey (Debian's r-cran-mass and r-cran-survey), ``clicks`` and ``chapters``
need Chromium, and ``grading`` needs the ``benchmarks`` extra. ``features`` needs nothing more.
"""

import sys
from importlib import import_module

PARTS = ["peers", "features", "clicks", "chapters", "grading"]

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        import_module(part).run()
