"""The notebook kernel in which the package is running, if there is one."""

import sys
from typing import Any


def running_shell() -> Any:
    """IPython's shell, or None in a script, which is spared the import of IPython."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None
