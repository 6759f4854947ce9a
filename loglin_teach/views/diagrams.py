"""The SVG pictures that displays and widgets share."""

from collections.abc import Iterable, Mapping, Sequence
from math import cos, pi, sin
from typing import Any

import numpy as np

from . import palette, svg
from .document import Picture
from .mosaic import Mosaic
from .numbers import shortened


class MosaicPainter:
    """Draws one mosaic under any shading. ``keys`` make its tiles something to point at."""

    def __init__(self, layout: Mosaic, keys: Sequence[int] = ()) -> None:
        self.layout = layout
        pointing = [f' data-point="{key}"' for key in keys] or [""] * len(layout.tiles)
        self.tiles = [
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{w:.1f}" height="{h:.1f}"{point} fill='
            for (x, y, w, h), point in zip((layout.tiles + svg.HAIR).tolist(), pointing, strict=True)
        ]
        self.centres = layout.tiles[:, :2] + layout.tiles[:, 2:] / 2 + svg.HAIR
        self.roomy = (layout.tiles[:, 2] >= 15) & (layout.tiles[:, 3] >= 9)
        self.labels = "".join(
            [
                svg.text(t.x, t.y, t.text, t.anchor, t.angle, **{"font_weight": 600} if t.heading else {})
                for t in layout.labels
            ]
            + [svg.path("".join(map(svg.stroke, layout.leaders)), stroke=svg.INK, stroke_opacity=0.5)]
        )

    def _marks(self, tiles: np.ndarray, steps: str) -> str:
        return "".join(f"M{x:.0f} {y:.0f}{steps}" for x, y in self.centres[tiles].tolist())

    def picture(self, bands: np.ndarray, caption: str = "", marked: bool = True) -> Picture:
        """The mosaic with each tile shaded by its band, and ``marked`` with arrows. Rings are empty cells."""
        bands = bands.ravel()
        tiles = "".join(tile + FILLS[band] for tile, band in zip(self.tiles, bands.tolist(), strict=True))
        rings = svg.path(self._marks(self.layout.empty, RING), fill="none")
        arrows = "".join(self._marks(self.roomy & (bands == band), ARROWS[band]) for band in ARROWS if marked)
        shapes = [
            f'<g class="ll-moves" stroke="{svg.INK}" stroke-opacity=".6" stroke-width=".7">{tiles}{rings}',
            svg.path(arrows, fill_opacity=0.8, stroke="none"),
            f"</g>{self.labels}",
        ]
        over, under = int((bands > 0).sum()), int((bands < 0).sum())
        words = f"a mosaic of {bands.size} cells, {over} with more cases than expected and {under} with fewer"
        words = words if marked else f"a mosaic of {bands.size} expected counts"
        return Picture("".join(shapes), self.layout.width, self.layout.height, words, caption)


# A dashed edge tells "fewer" from "more" without colour, in a tile too small for an arrow.
FILLS = {
    band: f'"{palette.shade(band)}"' + (' stroke-dasharray="3 2"/>' if band < 0 else "/>")
    for band in palette.SHADES
}
RING = "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"
ARROWS = {
    1: "m-3 2.5h6l-3-5z",
    2: "m-6.5 2.5h6l-3-5zm7 0h6l-3-5z",
    -1: "m-3-2.5h6l-3 5z",
    -2: "m-6.5-2.5h6l-3 5zm7 0h6l-3 5z",
}


def on_circle(count: int) -> list[tuple[float, float]]:
    """Places for a graph's nodes on the unit circle, clockwise, with y pointing down."""
    turn = 0.0 if count % 2 else -pi / count
    return [(sin(turn + 2 * pi * i / count), -cos(turn + 2 * pi * i / count)) for i in range(count)]


def graph(
    variables: Sequence[str],
    edges: Iterable[tuple[str, str]],
    caption: str = "",
    width: int = 220,
    height: int = 150,
    buttons: Mapping[tuple[str, str], Mapping[str, Any]] | None = None,
) -> Picture:
    """The association graph: a line joins two variables that share a term.

    ``buttons`` gives the attributes that make the space between two nodes a switch for their link.
    """
    edges, scale = list(edges), max(1.0, len(variables) / 7)
    width, height = int(width * scale), int(height * scale)
    unit = dict(zip(variables, on_circle(len(variables)), strict=True))
    reach = min(width / 2 - 42, (height / 2 - 24) * 1.25), height / 2 - 24
    if len(variables) < 3:  # they stand in one row
        height = 50
    at = {v: (width / 2 + x * reach[0], height / 2 + y * reach[1]) for v, (x, y) in unit.items()}
    shapes = []
    for (a, b), button in (buttons or {}).items():
        shapes.append(svg.line([at[a], at[b]], stroke_opacity=0.3, stroke_dasharray="2 3"))
        shapes.append(svg.line([at[a], at[b]], "transparent", stroke_width=14, **button))
    shapes += [
        svg.line([at[a], at[b]], palette.BLUE, stroke_width=2.2, pointer_events="none") for a, b in edges
    ]
    for name, (x, y) in at.items():
        across, down = unit[name]
        # At the sides, a label leans outwards to stay off the lines that leave its node.
        text = shortened(name, 13)
        half, out = 3.3 * len(text), abs(x - width / 2)
        if abs(across) > 0.4:
            if len(variables) > 4:
                out += half - 2
            out = min(max(out, half + 3), width / 2 - half)
        x_text = width / 2 + out * np.sign(across)
        shapes += [svg.circle(x, y, 5), svg.text(x_text, y + (14 if down > 0.01 else -14), text)]
    words = (
        "a graph joining " + "; ".join(f"{a} and {b}" for a, b in edges[:15])
        if edges
        else "a graph with no lines"
    )
    return Picture("".join(shapes), width, height, words, caption)
