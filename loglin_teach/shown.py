"""How results reach their views. This is the only import that points down the layers."""

from typing import Any


class Shown:
    """A result that displays as text and HTML, and exports as Markdown and LaTeX."""

    @staticmethod
    def _views() -> Any:
        from .views import display

        return display

    def __repr__(self) -> str:
        return self._views().text(self)

    def _repr_html_(self) -> str:
        return self._views().page(self)

    def to_markdown(self, *, caption: str = "") -> str:
        """The display as Markdown, with no row left out, under any ``caption``.

        >>> print(ll.load("inventory_sales").to_markdown().splitlines()[-1])
        | LGRD 0.28-0.32 | 40 |
        """
        return self._views().markdown(self, caption)

    def to_latex(self, *, caption: str = "", label: str = "") -> str:
        r"""The display as LaTeX, with no row left out. A ``caption`` or ``label`` makes it a floating table.

        >>> "LGRD 0.28-0.32 & 40" in ll.load("inventory_sales").to_latex()
        True
        """
        return self._views().latex(self, caption, label)
