"""Log-linear models of contingency tables, for learning and for use.

>>> import loglin_teach as ll
>>> fit = ll.fit(ll.load("ucb_admissions"), "[AD][GD]")
>>> round(fit.g2, 2), fit.df
(21.74, 6)
"""

from types import ModuleType

import lazy_loader

from .course import unquoted as _unquoted
from .displayable import Displayable as _Displayable


def _views() -> ModuleType:
    from .views import display

    return display


_Displayable.find_views = staticmethod(_views)
_unquoted.watch()

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
