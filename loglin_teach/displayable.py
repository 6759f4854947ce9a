"""The base of every result that displays itself.

Results lie below the views that draw them, and cannot import those. The package's ``__init__`` hands them in.
"""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    """A result that displays as text and HTML, and exports as Markdown and LaTeX."""

    find_views: ClassVar[Callable[[], Any]]  # gives the module views.display

    def __repr__(self) -> str:
        return Displayable.find_views().text(self)

    def _repr_html_(self) -> str:
        return Displayable.find_views().page(self)

    def to_markdown(self, *, caption: str = "") -> str:
        """The display as Markdown, with no row left out, under any ``caption``.

        >>> print(ll.load("inventory_sales").to_markdown().splitlines()[-1])
        | LGRD 0.28-0.32 | 40 |
        """
        return Displayable.find_views().markdown(self, caption)

    def to_latex(self, *, caption: str = "", label: str = "") -> str:
        r"""The display as LaTeX, with no row left out. A ``caption`` or ``label`` makes it a floating table.

        >>> "LGRD 0.28-0.32 & 40" in ll.load("inventory_sales").to_latex()
        True
        """
        return Displayable.find_views().latex(self, caption, label)
