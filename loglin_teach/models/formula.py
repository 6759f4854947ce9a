"""The grammar of formulas and generating classes. Nothing in them is ever run as Python.

sum     = product {"+" product | "-" term}
product = power {("*" | ":") power}
power   = atom ["^" number]        (an order of interaction, or the power of one numeric predictor)
atom    = variable | "." | "1" | "(" sum ")" | {"[" names "]"} | model name ["(" variables ")"]
"""

import re
from collections.abc import Collection, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple, NoReturn

from .. import limits
from ..errors import ModelError, listing, unknown
from .model import ORDERS, Model, Term, quoted
from .patterns import NAMES

WORD = re.compile(r"\w+")
QUOTED = re.compile(r"`((?:[^`]|``)*)`")
ORDER = re.compile(r"[1-9]\d?(?![\w.])")
SPACE = re.compile(r"\s*")
# Students type names as the buttons show them, with spaces or hyphens.
MODEL_NAME = re.compile(
    "|".join(name.replace("_", "[_ -]") + r"\b" for name in sorted([*ORDERS, *NAMES], reverse=True))
)


class Part(NamedTuple):
    """One product in a formula: some variables, perhaps a named term, and any powers above the first."""

    variables: frozenset[str]
    name: str = ""
    arguments: Term = ()
    powers: frozenset[tuple[str, int]] = frozenset()

    def power_of(self, variable: str) -> int:
        """The power of a variable in this product, which is 0 if it is absent."""
        return dict(self.powers).get(variable, int(variable in self.variables))


class Parser:
    """Reads one formula, knowing the table's variables so that names may hold spaces and hyphens."""

    def __init__(
        self,
        text: str,
        variables: Sequence[str],
        start: int = 0,
        response: str = "",
        numeric: Collection[str] = (),
    ) -> None:
        self.response, self.numeric = response, numeric
        self.text, self.variables, self.at, self.depth = text, variables, start, 0
        # A model's name standing alone is the model, even if a variable shares it.
        alone = text.strip() if text.strip() in ORDERS or text.strip() in NAMES else None
        unquoted = [name for name in variables if name != alone and name[0] not in "[]()+*:^,.~` "]
        self.longest_first = sorted(unquoted, key=len, reverse=True)

    def parse(self) -> set[Part]:
        """Read the whole text."""
        parts = self.sum()
        if self.peek():
            self.fail("Expected + or * here. Join terms with +, and the variables of a term with *.")
        return parts

    def fail(self, message: str, width: int = 1) -> NoReturn:
        """Refuse, pointing at the offending characters."""
        first = max(0, self.at - 60)
        shown = re.sub(r"\s", " ", self.text[first : self.at + 60])
        raise ModelError(f"{message}\n    {shown}\n    {' ' * (self.at - first)}{'^' * min(width, 60)}")

    def peek(self) -> str:
        """The next character that is not a space."""
        if self.text[self.at : self.at + 1].isspace() and (gap := SPACE.match(self.text, self.at)):
            self.at = gap.end()
        return self.text[self.at : self.at + 1]

    def take(self, *symbols: str) -> bool:
        """Step over one of these symbols, if it is next."""
        if self.peek() and self.text.startswith(symbols, self.at):
            self.at += len(next(s for s in symbols if self.text.startswith(s, self.at)))
            return True
        return False

    def variable(self) -> str | None:
        """Step over a variable's name, if one is next."""
        if self.peek() == "`" and (match := QUOTED.match(self.text, self.at)):
            name = match[1].replace("``", "`")
            if name not in self.variables:
                self.fail(unknown("variable", name, self.variables), len(match[0]))
            self.at = match.end()
            return name
        for name in self.longest_first:
            if self.text.startswith(name, self.at):
                end = self.at + len(name)
                if not WORD.match(self.text, end) and not (name in NAMES and self.text.startswith("(", end)):
                    self.at = end
                    return name
        return None

    def required_variable(self) -> str:
        """Step over a variable's name, or refuse."""
        return self.variable() or self.no_variable()

    def no_variable(self, also: Sequence[str] = ()) -> NoReturn:
        """Refuse what stands where a variable, or one of the names ``also``, should."""
        if word := WORD.match(self.text, self.at):
            if word[0] == self.response:
                self.fail(
                    "The response cannot be a predictor too. Remove it from the right side.", len(word[0])
                )
            self.fail(
                unknown("variable or model" if also else "variable", word[0], [*self.variables, *also]),
                len(word[0]),
            )
        self.fail(f"Expected a variable here, one of {listing(self.variables)}.")

    def sum(self) -> set[Part]:
        """Terms joined by + and -."""
        parts = self.product()
        while True:
            if self.take("+"):
                parts |= self.product()
            elif self.take("-", "−"):
                parts = self.removal(parts)
            else:
                return parts

    def removal(self, parts: set[Part]) -> set[Part]:
        """Take out one term, if the model stays hierarchical."""
        term = {self.required_variable()}
        while self.take(":", "×"):
            term.add(self.required_variable())
        if self.peek() == "*":
            self.fail("Name the one term to remove with colons, as in - a:b.")
        if above := [p for p in parts if term <= p.variables and p != Part(frozenset(term))]:
            raised = {name: f"^{power}" for name, power in above[0].powers}
            names = ":".join(quoted(v) + raised.get(v, "") for v in self.variables if v in above[0].variables)
            self.fail(f"A hierarchical model cannot lose this term while it has {names}. Remove that first.")
        lower = {Part(frozenset(term - {name})) for name in term} if Part(frozenset(term)) in parts else set()
        return parts - {Part(frozenset(term))} | lower

    def product(self) -> set[Part]:
        """Factors joined by * or :, which mean the same in a hierarchical model."""
        parts = self.power()
        while self.take("*", ":", "×"):
            others = self.power()
            limits.check("terms", len(parts) * len(others), limits.TERMS, "Use a shorter formula.")
            # x*x is a square, but in (x + z)*(x + w) the second x only names the same effect again.
            squaring = len(parts) == len(others) == 1
            parts = {self.join(a, b, squaring=squaring) for a in parts for b in others}
        return parts

    def join(self, *parts: Part, squaring: bool = False) -> Part:
        """Multiply parts together. A repeated numeric variable has its powers added if ``squaring``."""
        named = {(p.name, p.arguments) for p in parts if p.name}
        if len(named) > 1:
            self.fail("Named terms can be added with +, but not multiplied by each other.")
        name, arguments = named.pop() if named else ("", ())
        variables = frozenset().union(*[p.variables for p in parts])
        powers = set()
        for variable in variables.intersection(self.numeric):
            each = [part.power_of(variable) for part in parts]
            power = sum(each) if squaring else max(each)
            limits.check(f"powers of {variable!r}", power, limits.POWER, "Use a lower power.")
            if power > 1:
                powers.add((variable, power))
        return Part(variables, name, arguments, frozenset(powers))

    def power(self) -> set[Part]:
        """An atom, all its products up to some order, or a power of one numeric variable."""
        every_variable = self.peek() == "."
        parts = self.atom()
        if not self.take("^", "**"):
            return parts
        self.peek()
        number = ORDER.match(self.text, self.at)
        if not number:
            self.fail("Expected the highest order here, as in (a + b + c)^2.")
        order, first = int(number[0]), next(iter(parts), Part(frozenset()))
        alone = len(parts) == 1 and not every_variable and order > 1
        if alone and first.variables and first.variables.issubset(self.numeric):
            self.at = number.end()
            return {self.join(*[first] * order, squaring=True)}
        if alone and (first.name or len(first.variables) == 1):
            self.fail(
                "Only a numeric predictor of a logit has powers. A categorical variable already has an "
                "effect for every level, so leave the power out."
            )
        self.at = number.end()
        order = min(order, len(parts))
        limits.check("terms", comb(len(parts), order), limits.TERMS, "Use a lower order.")
        return {self.join(*chosen) for chosen in combinations(parts, order)}

    def atom(self) -> set[Part]:
        """The smallest piece of a formula."""
        if (name := self.variable()) is not None:
            return {Part(frozenset([name]))}
        if self.take("."):
            return {Part(frozenset([name])) for name in self.variables}
        if self.peek() == "[":
            return self.brackets()
        if self.take("("):
            self.depth += 1
            limits.check(
                "nested parentheses", self.depth, limits.NESTED_PARENTHESES, "Use a simpler formula."
            )
            parts = self.sum()
            self.close(")")
            self.depth -= 1
            return parts
        if not (word := MODEL_NAME.match(self.text, self.at)):
            self.no_variable(also=[*ORDERS, *NAMES][1:])
        self.at, name = word.end(), re.sub("[ -]", "_", word[0])
        if name in NAMES:
            return {Part(frozenset(), name, self.arguments())}
        margins = Model.of_order(self.variables, ORDERS[name]).margins
        return {Part(frozenset(margin)) for margin in margins or [()]}

    def close(self, bracket: str) -> None:
        """Step over a closing bracket, or refuse."""
        if not self.take(bracket):
            self.fail(f"Expected a closing {bracket} here.")

    def arguments(self) -> Term:
        """The variables in parentheses after a named term, if any."""
        if not self.take("("):
            return ()
        names = [self.required_variable()]
        while self.take(","):
            names.append(self.required_variable())
        self.close(")")
        return tuple(names)

    def brackets(self) -> set[Part]:
        """A generating class, in full names or initials."""
        parts = set()
        while self.take("["):
            names: list[str] = []
            while self.peek() not in ("]", "[", ""):
                name = self.variable()
                names += self.initials() if name is None else [name]
                self.take(",", "*", ":", "×")
            self.close("]")
            self.take(",")
            parts.add(Part(frozenset(names)))
        return parts

    def initials(self) -> list[str]:
        """A run of initials, each standing for one variable."""
        word = WORD.match(self.text, self.at)
        letters = word[0].casefold() if word else ""
        meanings = [[v for v in self.variables if v[0].casefold() == letter] for letter in letters]
        if (
            not word
            or not all(meanings)
            or (len(set(letters)) < len(letters) and max(map(len, meanings)) == 1)
        ):
            return [self.required_variable()]
        for letter, names in zip(letters, meanings, strict=True):
            if len(names) > 1:
                self.fail(
                    f"The initial {letter.upper()!r} is ambiguous: it could be {listing(names)}. "
                    f"Write the names out, as in [{' '.join(map(quoted, names[:2]))}].",
                    len(word[0]),
                )
        self.at = word.end()
        return [names[0] for names in meanings]
