"""Figures and axes in the course's style, made without pyplot's global state."""

import warnings
from functools import cache
from io import BytesIO
from textwrap import wrap
from typing import Any

from matplotlib import font_manager, rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from ..views.numbers import shortened
from ..views.palette import SERIES

DPI = 96
# matplotlib's own font lacks East Asian and Indic letters, and looks in no other unless told to.
WIDER_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI",
    "Arial Unicode MS", "Noto Sans Devanagari", "Noto Sans Thai",
)  # fmt: skip
LETTERS_PER_INCH = 10.5  # of a headline
MARKERS = "osD^vP*X"


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in WIDER_FONTS if name in installed]


def font(points: float) -> float:
    """A size of text, in proportion to matplotlib's ``font.size``, whose default is 10."""
    return points * rcParams["font.size"] / 10


class NotebookFigure(Figure):
    """A figure that shows itself in a notebook, sharp on dense screens."""

    def draw(self, renderer: Any) -> None:
        """Draw, with fonts for labels in other scripts."""
        for text in self.findobj(Text):
            if any(letter > "\u08ff" for letter in text.get_text()):
                text.set_fontfamily(["DejaVu Sans", *_fonts()])
        super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save, with text that can be searched and edited in a PDF or SVG."""
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        image = BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("once", "Glyph")
            self.savefig(image, format="png", dpi=1.5 * DPI, facecolor="white", metadata={"Software": None})
        return image.getvalue(), {"width": round(self.get_figwidth() * DPI)}

    def __repr__(self) -> str:
        titles = [self.get_suptitle(), *(ax.get_title("left") or ax.get_title() for ax in self.axes)]
        return f"<Figure: {'; '.join(filter(None, titles))}>"


class Plot(Axes):
    """Axes that show their figure in a notebook."""

    def set_axis_off(self) -> None:
        """Hide the axes and drop their ticks, which would otherwise still be made and measured."""
        super().set_axis_off()
        self.set(xticks=[], yticks=[])

    def _repr_png_(self) -> Any:
        return self.figure._repr_png_()  # type: ignore[union-attr]

    def __repr__(self) -> str:
        return repr(self.figure)


def panels(count: int = 2, width: float = 8.4, height: float = 3.6) -> tuple[Figure, list[Axes]]:
    """A figure with axes side by side, to pass as ``ax=``. Sizes are in inches.

    Parameters
    ----------
    count : int
        The number of axes.
    width, height : float
        Of the whole figure.

    Returns
    -------
    Figure, list of Axes

    Examples
    --------
    >>> figure, (left, right) = ll.plot.panels(2)
    >>> table = ll.load("hair_eye_color")
    >>> _ = ll.plot.bars(table, "eye", "hair", ax=left), ll.plot.bars(table, "eye", "sex", ax=right)
    """
    figure = NotebookFigure(figsize=(width, height), dpi=DPI, layout="constrained")
    made = [figure.add_subplot(1, count, i + 1, axes_class=Plot) for i in range(count)]
    for ax in made:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_prop_cycle(color=SERIES)
        ax.tick_params(labelsize=font(9))
    return figure, made


def axes(ax: Axes | None = None, width: float = 6.2, height: float = 3.6, **labels: str) -> Axes:
    """New axes unless ``ax`` is given, with any ``title``, ``xlabel`` and ``ylabel``.

    Parameters
    ----------
    ax : Axes, optional
    width, height : float
        Of a new figure, in inches.
    **labels : str

    Returns
    -------
    Axes

    Examples
    --------
    >>> ll.plot.axes(title="A blank sheet", xlabel="count")
    <Figure: A blank sheet>
    """
    growth = font(1) ** 0.5  # larger text needs some more room, and should still look larger
    ax = panels(1, width * growth, height * growth)[1][0] if ax is None else ax
    if "title" in labels:
        ax.set_title(
            labels.pop("title"),
            loc="left",
            fontsize=font(10.5),
            fontweight="bold",
            parse_math=False,
            wrap=False,
        )
    ax.set(**{name: literal(text, 70) for name, text in labels.items()})
    return ax


def headline(plot: Axes | Figure, finding: str) -> Figure:
    """State a figure's finding above it. Its own titles stay, in lighter type.

    Parameters
    ----------
    plot : Axes or Figure
    finding : str

    Returns
    -------
    Figure

    Examples
    --------
    >>> bars = ll.plot.bars(ll.load("titanic"), "survived", "sex")
    >>> ll.plot.headline(bars, "Most women lived, and most men died")
    <Figure: Most women lived, and most men died; survived by sex>
    """
    figure = plot if isinstance(plot, Figure) else plot.get_figure(root=True)
    assert figure
    width, height = figure.get_size_inches()
    lines = wrap(finding, int(width * LETTERS_PER_INCH / font(1)))
    figure.set_figheight(height + 0.24 * font(len(lines)))  # so that the axes keep their size
    figure.suptitle("\n".join(lines), x=0.008, ha="left", size=font(11), weight="bold", parse_math=False)
    for ax in figure.axes:
        for place in ("left", "center"):
            ax.set_title(ax.get_title(place), loc=place, size=font(9.5), weight="normal", color="0.3")
    return figure


def literal(text: object, most: int = 32) -> str:
    """A user's label, kept from being read as mathematics or hidden from a legend."""
    escaped = shortened(str(text), most).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def legend(ax: Axes, title: str = "") -> None:
    """A legend to the right of the axes, where it covers nothing."""
    ax.legend(title=literal(title), loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False,
              fontsize=font(9), title_fontsize=font(9), alignment="left")  # fmt: skip
