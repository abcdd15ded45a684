"""What is asked of a payoff table, and that question at one setting of the variables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsmith.errors import BadValueError, OddsmithError, Place
from oddsmith.gambles.gamble import Gamble, Walk
from oddsmith.gambles.table.cell_numbers import Style, currencies
from oddsmith.gambles.table.payoffs import SWITCHING, Payoffs, ValuedEntry
from oddsmith.gambles.utility import PAYOFF, Utility
from oddsmith.language.arithmetic import written
from oddsmith.language.parser import parse_formula
from oddsmith.language.scalar import evaluate
from oddsmith.language.tree import Node, Number, Value, free_names
from oddsmith.notes import Note
from oddsmith.support.groups import grouped
from oddsmith.support.text import tidy


@dataclass(frozen=True)
class GambleQuestion:
    """`outcomes` has each option's rows, with their values at `point`.

    `currency` is that of the payoffs, and `price_currency` that of the cost of a play.
    """

    point: Mapping[str, Value]
    outcomes: Mapping[str, Sequence[ValuedEntry]]
    goal: Value | None
    cost: Value | None
    plays: int | None
    minimize: bool
    formula: Node | None
    currency: str
    price_currency: str

    @cached_property
    def gambles(self) -> dict[str, Gamble]:
        return {option: Gamble.of((row.payoff, row.chance) for row in rows) for option, rows in self.outcomes.items()}

    def utility(self) -> Utility | None:
        return Utility(self.formula, self.point, self.gambles.values(), self.minimize) if self.formula else None

    def walks(self) -> dict[str, Walk]:
        """The way to the goal for each option, and for switching among them."""
        if self.goal is None:
            return {}
        choices = {option: [gamble] for option, gamble in self.gambles.items()}
        if len(choices) > 1:
            choices[SWITCHING] = list(self.gambles.values())
        return {option: Walk.towards(self.goal, gambles) for option, gambles in choices.items()}

    def best_in_each_state(self) -> list[ValuedEntry]:
        """What a player would pick who learnt the state first. Empty unless the options share their states."""
        stated = (row for rows in self.outcomes.values() for row in rows if row.entry.state)
        states = grouped(stated, lambda row: row.entry.state)
        return [(min if self.minimize else max)(rows, key=lambda row: row.payoff) for rows in states.values()]


class OptionAmount(NamedTuple):
    """An option's number or formula. `doubt` is a warning, if it could have been read another way."""

    node: Node
    currency: str = ""
    doubt: str = ""


def read_amount(given: int | float | Fraction | str, flag: str, style: Style) -> OptionAmount:
    """An option read as a cell would be, so `1,000`, `0,50` and `$5` are numbers. `style` is the table's."""
    if isinstance(given, int | Fraction):
        return OptionAmount(Number(Place(origin=flag), given))
    place = Place.whole(tidy(str(given)), flag)
    sweep = f"To sweep it, use a variable: {flag} N --set N=100,200."
    # A lone point is a decimal point in any table; a comma before three digits is ambiguous if the table's is a comma.
    style = Style("" if style.mark == "," and "," in place.text else ".")
    try:
        if ".." in place.text:
            raise BadValueError(f'"{place.text}" is not one plain number')
        text = style.rewrite(place)
    except OddsmithError as error:
        if not re.fullmatch(r"\d+(,\d+){2,}|\d*\.\d+(,[\d.]+)+|.*\.\..*", place.text):
            raise
        remedy = Note(f"Write one number, like 1200.5. {sweep}", "not-one-number", plain="Write one number.")
        raise OddsmithError(error.cause, remedy, place) from None
    said = f'"{place.text}" is read as the one number {text}.'
    could_be_list = re.fullmatch(r"[1-9]\d\d(,[1-9]\d\d)+|[1-9]\d?,[1-9]0", place.text)
    doubt = Note(f"{said} {sweep}", "comma-in-number", plain=said) if could_be_list else ""
    if isinstance(given, str) and re.fullmatch(r"[1-9]\d{0,2}\.000", place.text):
        doubt = Note(f"{said} For thousands, leave out the point.", "point-in-number")
    return OptionAmount(parse_formula(text, flag), next(iter(sorted(currencies(place.text))), ""), doubt)


def read_utility(given: str) -> Node:
    """A formula in x, perhaps as a textbook writes it: `u(x) = log($10,000 + x)`.

    A thousands comma is dropped, or it would part the arguments and give the logarithm a base.
    """
    text = re.sub(r"^\s*\w+ ?\(x\) ?=(?!=)|[$€£]", "", tidy(given))
    text = re.sub(r"(?<![\w.])[1-9]\d{0,2}(,\d{3})+(?!\d)", lambda number: number[0].replace(",", ""), text)
    return parse_formula(text.strip(), "--utility")


class CompareRequest(NamedTuple):
    """`amounts` has those of --goal, --cost and --plays that were given, by flag."""

    payoffs: Payoffs
    amounts: Mapping[str, OptionAmount]
    utility: Node | None
    minimize: bool
    normalize: bool

    def names(self) -> set[str]:
        """The variables that the table and the options use."""
        in_utility = free_names(self.utility) - {PAYOFF} if self.utility else set()
        return self.payoffs.names().union(in_utility, *(free_names(amount.node) for amount in self.amounts.values()))

    def at(self, point: Mapping[str, Value]) -> GambleQuestion:
        values = {flag: evaluate(amount.node, point) for flag, amount in self.amounts.items()}
        if values.get("--cost", 0) < 0:
            raise BadValueError("the price of a play is negative", "Give 0 or more.", self.amounts["--cost"].node.place)
        plays = values.get("--plays")
        if plays is not None and (plays < 0 or plays.denominator != 1):
            remedy = "Give a whole number, 0 or more."
            raise BadValueError(f"{written(plays)} is not allowed here", remedy, Place(origin="--plays"))
        outcomes, count = self.payoffs.outcomes(point, self.normalize), None if plays is None else int(plays)
        goal, cost = values.get("--goal"), values.get("--cost")
        units = self.payoffs.currency, "" if cost is None else self.amounts["--cost"].currency
        return GambleQuestion(point, outcomes, goal, cost, count, self.minimize, self.utility, *units)
