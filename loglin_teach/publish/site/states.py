"""Everything that an explorer can show, worked out in advance so that a page only has to look it up."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Collection
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any

from ... import limits
from ...errors import LoglinError
from ...fitting.fit import Fit
from ...models.specify import specify
from ...views.document import Block, Text
from ...views.html import html
from ...widgets.gallery.explore.state import AnyTerm, Exploration, Step, story, toggled
from ...widgets.gallery.explore.view import PARTS, last_click, number_blocks, picture_blocks
from ...widgets.gallery.explore.window import Window, pages

SLOT = "<!--last click-->"


class States:
    """Every model that clicks can reach from an exploration, and where each click leads."""

    def __init__(self, exploration: Exploration, name: str = "table", parts: Collection[str] = PARTS) -> None:
        self.exploration, self.name, table = exploration, name, exploration.table
        self.parts = [part for part in parts if part != "bar"]  # the bar depends on every past click
        limits.check("variables", len(table.variables), limits.SITE_VARIABLES, "Use table.margin(...).")
        self.fits = list({step.fit.model: step.fit for step in exploration.steps}.values())
        self.number = {fit.model: i for i, fit in enumerate(self.fits)}
        self._fit = cache(partial(Fit, table))
        # The list grows as it is read, which makes this a breadth-first search.
        self.clicks = [[self._click(fit, term) for term in exploration.terms] for fit in self.fits]

        self.menus = pages(table)
        if len(self.fits) * prod(map(len, self.menus.values())) > limits.SITE_VIEWS:
            self.menus = {variable: dict([next(iter(o.items()))]) for variable, o in self.menus.items()}
        slices = product(*(options.values() for options in self.menus.values()))
        self.windows = [Window(table, dict(zip(self.menus, chosen, strict=True))) for chosen in slices]

    def _click(self, before: Fit, term: AnyTerm) -> tuple[int, Block]:
        try:
            after = self._fit(specify(before.table, toggled(before.model, term)))
            said = last_click(
                [Step(before), Step(after, story(before.model, after.model, term))], "test" in self.parts
            )
        except LoglinError as error:  # as in a notebook, the model stays and the panel says why
            return self.number[before.model], Text(str(error), "caution")
        if after.model not in self.number:
            limits.check("models", len(self.fits) + 1, limits.SITE_VIEWS, "Start with fewer named terms.")
            self.number[after.model] = len(self.fits)
            self.fits.append(after)
        return self.number[after.model], said

    def view(self, fit: Fit, window: Window, show_margins: bool = False) -> str:
        """The explorer's HTML, with a slot for the last click."""
        steps, marker = [Step(fit)], Text("\N{OBJECT REPLACEMENT CHARACTER}" * 3)
        blocks = number_blocks(steps, window, show_margins, self.parts)
        blocks += picture_blocks(fit, window, Text(fit.code(self.name), "code"), self.parts, {})
        blocks[blocks.index(last_click(steps))] = marker
        return html(blocks, live=True).replace(marker.text, SLOT)

    def first_view(self) -> str:
        """What the page shows before its script has run."""
        said = html([last_click(self.exploration.steps)], live=True)
        return self.view(self.exploration.fit, self.windows[0]).replace(SLOT, said)

    def lookup(self) -> dict[str, Any]:
        """What ``site.js`` reads. Each piece of HTML is a list of places in ``fragments``."""
        fragments: dict[str, int] = {}

        def stored(markup: str) -> list[int]:
            pieces = re.split(r"(?=<div|<tr|<path|<svg|<text|<g )", markup)
            return [fragments.setdefault(piece, len(fragments)) for piece in pieces if piece]

        def step(to: int, said: Block) -> dict[str, Any]:
            return {"to": to, "said": stored(html([said], live=True))}

        steps, terms = self.exploration.steps, self.exploration.terms
        history = [step(self.number[s.fit.model], last_click(steps[: i + 1])) for i, s in enumerate(steps)]
        models = [
            {
                "on": [int(term in fit.model) for term in terms],
                "clicks": [step(*click) for click in clicks],
                "views": [[stored(self.view(fit, w, on)) for on in (False, True)] for w in self.windows],
            }
            for fit, clicks in zip(self.fits, self.clicks, strict=True)
        ]
        return {"slot": SLOT, "history": history, "models": models, "fragments": list(fragments)}

    def packed(self) -> str:
        """The lookup as gzipped JSON in base64, since a page opened from a file cannot fetch another."""
        text = json.dumps(self.lookup(), ensure_ascii=False, separators=(",", ":"))
        return b64encode(gzip.compress(text.encode("utf-8"), 6, mtime=0)).decode("ascii")
