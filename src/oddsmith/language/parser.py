"""Text to a syntax tree."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Literal

import lark
from lark import Lark, Token, Tree, UnexpectedInput

from oddsmith.errors import OddsmithError, Place
from oddsmith.language import tree
from oddsmith.language.arithmetic import plain
from oddsmith.language.mistakes import explain
from oddsmith.language.tree import Node
from oddsmith.text import replacing

MAX_LENGTH = 100_000
MAX_NESTING = 100
MAX_DIGITS = 4_000

_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/", "−": "-", "–": "-"}
_LONG_CHAIN = 8


def parse(source: str | Place, origin: str = "") -> Node:
    """Read an expression: a text from `origin` (such as `--keep`), or a stretch of a longer text."""
    node = parse_range(source, origin)
    if isinstance(node, tree.Range):
        raise OddsmithError("a range is not a number", "Compare with both ends: 2 <= land <= 4.", node.place)
    return node


def parse_range(source: str | Place, origin: str = "") -> Node:
    """Read an expression or a `Range`."""
    place = Place.whole(source, origin) if isinstance(source, str) else source
    if len(place.words) > MAX_LENGTH:
        raise OddsmithError(
            f"this is longer than the limit of {MAX_LENGTH:,} characters", "Shorten it with sum(…) or tags.", place
        )
    try:
        parsed = _parser().parse(place.words)
    except UnexpectedInput as error:
        raise explain(place, _position(error, place)) from None
    node = _Builder(place).build(parsed, 0)
    if isinstance(node, tree.Relation):
        raise explain(place, len(place.words))
    return node


@cache
def _parser() -> Lark:
    """Building the tables takes longer than a small question does, so they are kept in the user's cache folder.

    lark's own cache would be a pickle in the shared temporary folder, and is not written atomically.
    """
    from platformdirs import user_cache_path

    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    kept = user_cache_path("oddsmith") / f"grammar-{zlib.crc32(grammar.encode()):08x}-lark{lark.__version__}.pickle"
    with suppress(Exception), kept.open("rb") as file:  # a missing or damaged file is only a slower start
        return Lark.load(file)
    parser = Lark(grammar, parser="lalr", maybe_placeholders=False)
    with suppress(OSError, OddsmithError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as draft, draft.open("wb") as file:
            parser.save(file)
    return parser


def _position(error: UnexpectedInput, place: Place) -> int:
    token = getattr(error, "token", None)
    return len(place.words) if token is not None and token.type == "$END" else error.pos_in_stream or 0


def _op(token: str) -> str:
    return _SPELLINGS.get(token, token.lower())


class _Builder:
    """Turns the parser's tree into ours: one method for each rule of the grammar."""

    def __init__(self, source: Place) -> None:
        self.source = source

    def build(self, parsed: Tree[Token], depth: int) -> Node:
        if depth > MAX_NESTING:
            raise self.too_deep()
        parts = [self.build(part, depth + 1) if isinstance(part, Tree) else part for part in parsed.children]
        node: Node = getattr(self, parsed.data)(self.span(parts[0], parts[-1]), *parts)
        return node

    def too_deep(self) -> OddsmithError:
        return OddsmithError(
            f"this is nested deeper than the limit of {MAX_NESTING} levels", "Use fewer brackets.", self.source
        )

    def span(self, first: Node | Token, last: Node | Token) -> Place:
        text, offset, _, origin, line = self.source
        start = first.place.start if isinstance(first, Node) else offset + (first.start_pos or 0)
        end = last.place.end if isinstance(last, Node) else offset + (last.end_pos or 0)
        return Place(text, start, end, origin, line)

    def number(self, place: Place, digits: Token, percent: Token | None = None) -> Node:
        exponent = digits.lower().partition("e")[2]
        if len(digits) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            raise OddsmithError(f"a typed number has at most {MAX_DIGITS:,} digits", "Use a smaller one.", place)
        value = int(digits) if digits.isdigit() else Fraction(digits)
        return tree.Number(place, plain(Fraction(value, 100) if percent else value))

    def truth(self, place: Place, word: Token) -> Node:
        return tree.Number(place, int(word.lower() == "true"))

    def name(self, place: Place, word: Token) -> Node:
        if word.type == "QUOTED":
            return tree.Name(place, re.sub(r"\\(.)", r"\1", word[1:-1]), "quoted")
        return tree.Name(place, word[1:], "tag") if word.type == "TAG" else tree.Name(place, str(word))

    def brackets(self, place: Place, _open: Token, inside: Node, _close: Token) -> Node:
        return type(inside)(**{**vars(inside), "place": place})

    def call(self, place: Place, function: Token, *rest: Any) -> Node:
        return tree.Call(place, function.lower(), rest[1:-1])

    def total(self, place: Place, function: Token, *rest: Any) -> Node:
        _, body, _, variable, _, over, _ = rest
        if function.lower() != "sum":
            raise OddsmithError(f'"for" works in sum(…), not in {function}(…)', "Write sum(i for i in 1..4).", place)
        return tree.Sum(place, body, str(variable), over)

    def range(self, place: Place, low: Node, _dots: Token, high: Node) -> Node:
        return tree.Range(place, low, high)

    def relation(self, place: Place, op: Token) -> Node:
        return tree.Relation(place, _op(op))

    def prefix(self, place: Place, op: Token, operand: Node) -> Node:
        ops: dict[str, Literal["-", "not", "~"]] = {"-": "-", "not": "not", "~": "~"}
        return operand if op == "+" else tree.Unary(place, ops[_op(op)], operand)

    def chain(self, _place: Place, *parts: Any) -> Node:
        ops, operands = [_op(op) for op in parts[1::2]], parts[::2]
        if len(ops) > _LONG_CHAIN and set(ops) <= {"+", "-"}:
            signed = [tree.Unary(x.place, "-", x) if op == "-" else x for op, x in zip(ops, operands[1:], strict=True)]
            return self.balanced("+", [operands[0], *signed])
        if len(ops) > _LONG_CHAIN and set(ops) in ({"*"}, {"|"}, {"&"}):
            return self.balanced(ops[0], operands)
        node: Node = operands[0]
        for op, operand in zip(ops, operands[1:], strict=True):
            node = tree.Binary(self.span(node, operand), op, node, operand)
        if len(ops) > 1 and _height(node) > MAX_NESTING:
            raise self.too_deep()
        return node

    terms = factors = power = union = overlap = chain

    def balanced(self, op: str, operands: Sequence[Node]) -> Node:
        """A long chain as a shallow tree, so that nothing which walks it runs out of stack."""
        if len(operands) == 1:
            return operands[0]
        half = len(operands) // 2
        left, right = self.balanced(op, operands[:half]), self.balanced(op, operands[half:])
        return tree.Binary(self.span(left, right), op, left, right)

    def comparison(self, place: Place, *parts: Any) -> Node:
        return tree.Compare(place, tuple(map(_op, parts[1::2])), parts[::2])

    def both(self, place: Place, *parts: Any) -> Node:
        return tree.Logic(place, "and", parts[::2])

    def either(self, place: Place, *parts: Any) -> Node:
        return tree.Logic(place, "or", parts[::2])

    def choice(self, place: Place, *parts: Any) -> Node:
        return tree.Choice(place, *parts[::2])

    def given(self, place: Place, body: Node, _given: Token, condition: Node) -> Node:
        return tree.Given(place, body, condition)

    def at_turn(self, place: Place, body: Node, word: Token, _turn: Token, amount: Node) -> Node:
        return tree.Moment(place, body, "by turn" if word.type == "BY" else "on turn", amount)

    def in_cards(self, place: Place, body: Node, _in: Token, amount: Node, _cards: Token) -> Node:
        return tree.Moment(place, body, "in cards", amount)

    def in_prizes(self, place: Place, body: Node, _in: Token, _prizes: Token) -> Node:
        return tree.Moment(place, body, "in prizes", None)


def _height(node: Node) -> int:
    level, height = [node], 0
    while level:
        level, height = [child for parent in level for child in parent.children()], height + 1
    return height
