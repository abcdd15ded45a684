"""What sort of answer a question has, and what a player who asks it plays for. Both follow from its form alone."""

from collections.abc import Collection, Iterator
from typing import Literal

from oddsmith.decks.cards.card_sets import is_set
from oddsmith.language import tree
from oddsmith.language.tree import Node

Sort = Literal["chance", "number", "value"]

_CONDITIONS = ("pays", "castable", "combo")


def sort_of(node: Node, variables: Collection[str]) -> Sort:
    if not counts_cards(node, variables):
        return "value"
    return "chance" if is_condition(node, variables) else "number"


def is_mean(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.function in ("p", "e")


def has_means(node: Node) -> bool:
    nodes = tree.walk(node)
    return tree.Call in map(type, nodes) and any(map(is_mean, nodes))


def counts_cards(node: Node, variables: Collection[str]) -> bool:
    """True if the question looks at the cards drawn outside every `P` and `E`."""
    if isinstance(node, tree.Name):
        return is_condition(node, variables)
    if is_mean(node):
        return False
    if is_set(node) or (isinstance(node, tree.Call) and node.function in _CONDITIONS):
        return True
    inside = {*variables, node.variable} if isinstance(node, tree.Sum) else variables
    return any(counts_cards(child, inside) for child in node.children())


def is_condition(node: Node, variables: Collection[str] = ()) -> bool:
    """True if the question is a condition or a bare set, and not a number."""
    match node:
        case tree.Name():
            return node.style != "bare" or (node.text not in variables and node.text.lower() != "turn")
        case tree.Compare() | tree.Logic() | tree.Unary(op="not"):
            return True
        case tree.Number():
            return node.place.words.strip("() ").isalpha()  # true or false
        case tree.Moment() | tree.Given():
            return is_condition(node.body, variables)
        case tree.Choice():
            return is_condition(node.then, variables) and is_condition(node.otherwise, variables)
        case tree.Call() if node.function in _CONDITIONS:
            return True
    return is_set(node)


def follows_turn(node: Node, *, extra: bool) -> bool:
    """True if the question changes with the turn asked about, beyond the number of cards seen."""
    for part in tree.walk(node):
        if type(part) is tree.Name:
            if part.text.lower() == "turn":
                return True
        elif (type(part) is tree.Call and part.function in ("pays", "castable")) or (
            type(part) is tree.Moment and extra
        ):
            return True
    return False


def conditions(node: Node) -> Iterator[tree.Given]:
    return iter([part for part in tree.walk(node) if type(part) is tree.Given])


def played_for(node: Node) -> str:
    """A question as the aim that it stands for: `X and Y` for `X given Y`."""
    if not isinstance(node, tree.Given):
        return node.place.words
    parts = [
        (part.place.words, isinstance(part, tree.Choice) or getattr(part, "op", "") == "or") for part in node.children()
    ]
    return " and ".join(f"({words})" if loose else words for words, loose in parts)
