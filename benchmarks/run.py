"""Run the benchmarks and print Markdown tables: ``python benchmarks/run.py [peers] [features] [clicks]``.

``peers`` needs R with MASS (Debian's r-base-core and r-cran-mass), and ``clicks`` needs Chromium.
"""

import sys
from importlib import import_module

PARTS = ["peers", "features", "clicks"]

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        import_module(part).run()
