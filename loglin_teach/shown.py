"""How results reach their views. These are the only imports that point down the layers."""


class Shown:
    """A result that displays as text and HTML, and exports as Markdown and LaTeX."""

    def __repr__(self) -> str:
        from .views.display import render

        return render(self, "text")

    def _repr_html_(self) -> str:
        from .views.display import render

        return render(self, "html")

    def to_markdown(self) -> str:
        """The display as Markdown, with no row left out.

        >>> print(ll.load("inventory_sales").to_markdown().splitlines()[-1])
        | LGRD 0.28-0.32 | 40 |
        """
        from .views.display import render

        return render(self, "markdown")

    def to_latex(self) -> str:
        r"""The display as LaTeX, with no row left out.

        >>> "LGRD 0.28-0.32 & 40" in ll.load("inventory_sales").to_latex()
        True
        """
        from .views.display import render

        return render(self, "latex")
