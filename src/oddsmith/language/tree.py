"""The syntax tree. Nodes are equal when they say the same thing, wherever they were written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from oddsmith.errors import Place

Value = int | Fraction


@dataclass(frozen=True)
class Node:
    place: Place = field(compare=False, repr=False)

    def children(self) -> Iterator["Node"]:
        for part in vars(self).values():
            if isinstance(part, Node):
                yield part
            elif type(part) is tuple:
                yield from (item for item in part if isinstance(item, Node))


@dataclass(frozen=True)
class Number(Node):
    value: Value


@dataclass(frozen=True)
class Name(Node):
    """`Torch`, `"Lightning Storm"` or `#power`. Only a bare name can be a variable."""

    text: str
    style: Literal["bare", "quoted", "tag"] = "bare"


@dataclass(frozen=True)
class Unary(Node):
    op: Literal["-", "not", "~"]
    operand: Node


@dataclass(frozen=True)
class Binary(Node):
    """`op` is one of `+ - * / // **`, or of `| &` on sets."""

    op: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Compare(Node):
    """A chain such as `2 <= land <= 5`; each of `ops` is one of `== != < <= > >=`."""

    ops: tuple[str, ...]
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Logic(Node):
    op: Literal["and", "or"]
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Choice(Node):
    """`then if condition else otherwise`."""

    then: Node
    condition: Node
    otherwise: Node


@dataclass(frozen=True)
class Call(Node):
    """`function` is in lower case."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Relation(Node):
    """A comparison written bare, as the last argument of `HG`."""

    op: str


@dataclass(frozen=True)
class Range(Node):
    """`low..high`, both included."""

    low: Node
    high: Node


@dataclass(frozen=True)
class Sum(Node):
    body: Node
    variable: str
    over: Range


@dataclass(frozen=True)
class Moment(Node):
    """`body by turn 3`, `body on turn 3`, `body in 10 cards` or `body in prizes` (whose `amount` is None)."""

    body: Node
    kind: Literal["by turn", "on turn", "in cards", "in prizes"]
    amount: Node | None


@dataclass(frozen=True)
class Given(Node):
    body: Node
    condition: Node


def walk(node: Node) -> Iterator[Node]:
    """The node and all that it holds, in reading order."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed([*node.children()]))


def free_names(node: Node) -> set[str]:
    """The bare names that the caller has to supply."""
    if isinstance(node, Name):
        return {node.text} if node.style == "bare" else set()
    if isinstance(node, Sum):
        return (free_names(node.body) - {node.variable}) | free_names(node.over)
    return set().union(*map(free_names, node.children()))
