"""The SVG pictures that displays and widgets share."""

from collections.abc import Iterable, Sequence
from math import cos, pi, sin

import numpy as np

from . import palette, svg
from .chart import Chart
from .document import Picture
from .mosaic import Mosaic
from .numbers import number, shortened


class MosaicPainter:
    """Draws one mosaic under any shading. All that does not depend on the model is written once."""

    def __init__(self, layout: Mosaic) -> None:
        self.layout = layout
        x, y, w, h = layout.tiles.T
        self.outlines = np.array([svg.box(*tile) for tile in layout.tiles.tolist()], dtype=object)
        self.centres = np.array(
            [f"M{a:.0f} {b:.0f}" for a, b in zip(x + w / 2 + svg.HAIR, y + h / 2 + svg.HAIR, strict=True)],
            dtype=object,
        )
        self.roomy = (w >= 15) & (h >= 9)
        self.labels = "".join(
            [
                svg.text(t.x, t.y, t.text, t.anchor, t.angle, **{"font_weight": 600} if t.heading else {})
                for t in layout.labels
            ]
            + [svg.path("".join(map(svg.stroke, layout.leaders)), stroke=svg.INK, stroke_opacity=0.5)]
        )

    def picture(self, bands: np.ndarray, caption: str = "") -> Picture:
        """The mosaic with each tile shaded by its band. Rings mark empty cells."""
        bands, shapes = bands.ravel(), [self.labels]
        for band in palette.SHADES:
            tiles = bands == band
            if not tiles.any():
                continue
            steps = "".join(self.outlines[tiles]) + "".join(self.centres[tiles & self.layout.empty] + RING)
            dashes = {"stroke_dasharray": "3 2"} if band < 0 else {}
            shapes.append(
                svg.path(
                    steps,
                    fill=palette.shade(band),
                    stroke=svg.INK,
                    stroke_opacity=0.6,
                    stroke_width=0.7,
                    **dashes,
                )
            )
            if band:
                shapes.append(
                    svg.path("".join(self.centres[tiles & self.roomy] + ARROWS[band]), fill_opacity=0.8)
                )
        over, under = int((bands > 0).sum()), int((bands < 0).sum())
        words = f"a mosaic of {bands.size} cells, {over} with more cases than expected and {under} with fewer"
        return Picture("".join(shapes), self.layout.width, self.layout.height, words, caption)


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
) -> Picture:
    """The association graph: a line joins two variables that share a term."""
    edges, scale = list(edges), max(1.0, len(variables) / 7)
    width, height = int(width * scale), int(height * scale)
    unit = dict(zip(variables, on_circle(len(variables)), strict=True))
    reach = min(width / 2 - 42, (height / 2 - 24) * 1.25), height / 2 - 24
    at = {v: (width / 2 + x * reach[0], height / 2 + y * reach[1]) for v, (x, y) in unit.items()}
    shapes = [svg.line([at[a], at[b]], palette.BLUE, stroke_width=2.2) for a, b in edges]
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


def deviance_path(
    steps: Sequence[tuple[float, int]], first: int = 0, width: int = 240, height: int = 190
) -> Picture:
    """G² and df after each click, numbered from ``first``. A model that fits has G² near its df."""
    top = max(1.0, *(max(step) for step in steps)) ** 0.5
    # A square-root scale keeps small late changes visible beside the large early ones.
    marks = dict.fromkeys(float(f"{(top * share) ** 2:.1g}") for share in (0, 0.25, 0.55, 0.95))
    y_ticks = {mark**0.5: f"{mark:.5g}".replace("e+", "e") for mark in marks if mark**0.5 <= top * 1.12}
    x_ticks = {float(i): str(first + i) for i in range(0, len(steps), 1 + len(steps) // 5)}
    chart = Chart(
        (-0.3, max(len(steps) - 0.7, 4)),
        (0, top * 1.12),
        x_label="click",
        x_ticks=x_ticks,
        y_ticks=y_ticks,
        width=width,
        height=height,
    )
    chart.line(
        [(i + dx, df**0.5) for i, (_, df) in enumerate(steps) for dx in (-0.3, 0.3)],
        stroke_dasharray="3 2",
        stroke_opacity=0.7,
    )
    chart.line([(i, g2**0.5) for i, (g2, _) in enumerate(steps)], palette.BLUE, stroke_width=2)
    dots = "".join(svg.stroke([(chart.x(i), chart.y(g2**0.5))]) + RING for i, (g2, _) in enumerate(steps))
    chart.shapes.append(svg.path(dots, fill=palette.BLUE))
    chart.dot(len(steps) - 1, steps[-1][0] ** 0.5, 4.5, fill=palette.BLUE)
    return chart.picture(
        "G² by click: " + ", ".join(number(g2, 1) for g2, _ in steps), "G² (line), df (dashes)"
    )
