"""The syntax tree. Nodes are equal when they say the same thing, wherever they were written."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from oddsmith.errors import Place

Value = int | Fraction


@dataclass(frozen=True)
class Node:
    place: Place = field(compare=False, repr=False)

    def children(self) -> tuple["Node", ...]:
        return ()

    @cached_property
    def _descendants(self) -> list["Node"]:
        found, stack = [], [*self.children()[::-1]]
        while stack:
            found.append(node := stack.pop())
            stack += node.children()[::-1]
        return found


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

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True)
class Binary(Node):
    """`op` is one of `+ - * / // **`, or of `| &` on sets."""

    op: str
    left: Node
    right: Node

    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


@dataclass(frozen=True)
class Compare(Node):
    """A chain such as `2 <= land <= 5`; each of `ops` is one of `== != < <= > >=`."""

    ops: tuple[str, ...]
    operands: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.operands


@dataclass(frozen=True)
class Logic(Node):
    op: Literal["and", "or"]
    operands: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.operands


@dataclass(frozen=True)
class Choice(Node):
    """`then if condition else otherwise`."""

    then: Node
    condition: Node
    otherwise: Node

    def children(self) -> tuple[Node, ...]:
        return self.then, self.condition, self.otherwise


@dataclass(frozen=True)
class Call(Node):
    """`function` is in lower case."""

    function: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Relation(Node):
    """A comparison written bare, as the last argument of `HG`."""

    op: str


@dataclass(frozen=True)
class Range(Node):
    """`low..high`, both included."""

    low: Node
    high: Node

    def children(self) -> tuple[Node, ...]:
        return self.low, self.high


@dataclass(frozen=True)
class Sum(Node):
    body: Node
    variable: str
    over: Range

    def children(self) -> tuple[Node, ...]:
        return self.body, self.over


@dataclass(frozen=True)
class Moment(Node):
    """`body by turn 3`, `body on turn 3`, `body in 10 cards` or `body in prizes` (whose `amount` is None)."""

    body: Node
    kind: Literal["by turn", "on turn", "in cards", "in prizes"]
    amount: Node | None

    def children(self) -> tuple[Node, ...]:
        return (self.body, self.amount) if self.amount else (self.body,)


@dataclass(frozen=True)
class Given(Node):
    body: Node
    condition: Node

    def children(self) -> tuple[Node, ...]:
        return self.body, self.condition


def walk(node: Node) -> list[Node]:
    """The node and all that it holds, in reading order."""
    return [node, *node._descendants]


def free_names(node: Node) -> set[str]:
    """The bare names that the caller has to supply."""
    if isinstance(node, Sum):
        return (free_names(node.body) - {node.variable}) | free_names(node.over)
    nodes = walk(node)
    if Sum in map(type, nodes):
        return set().union(*map(free_names, node.children()))
    return {part.text for part in nodes if type(part) is Name and part.style == "bare"}
