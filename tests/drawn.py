"""Reading a figure back."""

from matplotlib.text import Text


def words_in(ax):
    """Every piece of text, as it is drawn. Drawing fails on a label that is taken for broken mathematics."""
    ax.figure.draw_without_rendering()
    return {text.get_text().replace(r"\$", "$") for text in ax.findobj(Text)}
