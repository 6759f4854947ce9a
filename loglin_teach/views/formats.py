"""Blocks as plain text, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import east_asian_width

from .document import Block, Cell, Equation, Grid, Markup, Picture, Row, Stats, Text
from .palette import MARKS

# fmt: off
LATEX = str.maketrans({
    **{c: "\\" + c for c in "&%$#_{}"}, **{c: "{" + c + "}" for c in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "²": "$^2$", "−": "$-$", "–": "--", "\n": " ",
    "▲": r"$\uparrow$",
    "▼": r"$\downarrow$", "×": r"$\times$", "→": r"$\to$", "↔": r"$\leftrightarrow$", "∞": r"$\infty$",
    "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "Δ": r"$\Delta$", "Σ": r"$\Sigma$", "α": r"$\alpha$",
    "β": r"$\beta$", "γ": r"$\gamma$", "δ": r"$\delta$", "λ": r"$\lambda$", "μ": r"$\mu$", "ν": r"$\nu$",
    "φ": r"$\phi$", "χ": r"$\chi$", "ψ": r"$\psi$", "ᵢ": "$_i$", "ⱼ": "$_j$", "ₖ": "$_k$",
    "ₘ": "$_m$", "κ": r"$\kappa$",
})
# fmt: on


def _flat(blocks: Iterable[Block]) -> Iterator[Text | Grid]:
    """Reduce every block to paragraphs and grids."""
    for block in blocks:
        match block:
            case Row(parts):
                yield from _flat(parts)
            case Stats(figures):
                pairs = (f"{k} {v}" if v.startswith("<") else f"{k} = {v}" for k, v in figures.items())
                yield Text(", ".join(pairs))
            case Equation(left, terms):
                yield Text(f"{left} = " + " + ".join(f"{s}^{above}" if above else s for s, above in terms))
            case Markup(_, words):
                yield Text(words)
            case Picture():
                yield Text(f"(Picture: {block.description})", "note")
            case Grid(caption=caption) if caption:
                yield from (Text(caption, "title"), block)
            case _:
                yield block


def _texts(rows: list[list[Cell]], repeat: bool = False) -> list[list[str]]:
    """One string a column, with a spanning label repeated or followed by blanks."""
    return [
        [f"{MARKS[c.mark]} {c.text}".strip() if repeat or not i else "" for c in row for i in range(c.span)]
        for row in rows
    ]


def width(text: str) -> int:
    """The columns that text takes up, counting East Asian characters twice."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def text(blocks: Iterable[Block]) -> str:
    """Aligned plain text."""
    lines = []
    for block in _flat(blocks):
        if isinstance(block, Text):
            lines.append(block.text)
            continue
        rows = _texts(block.head + block.body)
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            pads = [" " * (most - width(entry)) for entry, most in zip(row, widths, strict=True)]
            cells = [
                e + p if i < block.stub else p + e for i, (e, p) in enumerate(zip(row, pads, strict=True))
            ]
            lines.append("  ".join(cells).rstrip())
    return "\n".join(lines).replace("−", "-")


def markdown(blocks: Iterable[Block], caption: str = "") -> str:
    """Paragraphs and pipe tables."""

    def escape(entry: str) -> str:
        # A lone dollar in a span is not mathematics in Jupyter, GitHub or pandoc.
        plain = re.sub(r"([\\`*_\[\]|~^#!@])", r"\\\1", " ".join(entry.split()))
        plain = re.sub(r"<(?![\d. ]+$)", "&lt;", plain.replace("&", "&amp;"))
        return plain.replace("$", "<span>\\$</span>")

    parts = [f"**{escape(caption)}**"] if caption else []
    for block in _flat(blocks):
        if isinstance(block, Text):
            parts.append(f"**{escape(block.text)}**" if block.kind == "title" else escape(block.text))
            continue
        head = [
            " / ".join(filter(None, column)) for column in zip(*_texts(block.head, repeat=True), strict=True)
        ]
        rows = [[escape(entry) for entry in row] for row in (head, *_texts(block.body))]
        rows.insert(1, [":--" if i < block.stub else "--:" for i in range(len(head))])
        parts.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(parts)


def latex(blocks: Iterable[Block], caption: str = "", label: str = "") -> str:
    """Paragraphs and tabulars that need no package, in a floating table if it has a caption or a label."""

    def line(row: list[Cell]) -> str:
        entries = [(c.span, f"{MARKS[c.mark]} {c.text}".strip().translate(LATEX)) for c in row]
        return " & ".join(rf"\multicolumn{{{n}}}{{c}}{{{e}}}" if n > 1 else e for n, e in entries) + r" \\"

    parts = []
    for block in _flat(blocks):
        if isinstance(block, Text):
            parts.append(block.text.translate(LATEX))
            continue
        columns = "l" * block.stub + "r" * (sum(cell.span for cell in block.head[0]) - block.stub)
        rows = [r"\hline", *map(line, block.head), r"\hline", *map(line, block.body), r"\hline"]
        parts.append("\n".join([rf"\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}"]))
    body = "\n\n".join(parts)
    if not caption and not label:
        return body
    opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption.translate(LATEX)}}}"]
    if label:
        key = re.sub(r"[^\w:.-]", "-", label)  # a key is never typeset, so it cannot be escaped
        opening.append(rf"\label{{{key}}}")
    return "\n".join([*opening, body, r"\end{table}"])
