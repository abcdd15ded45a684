"""A syntax tree to exact values, one at a time."""

import time
from collections.abc import Callable, Collection, Mapping
from typing import Any

from oddsmith.errors import OddsmithError, Place, suggestion
from oddsmith.language import arithmetic, tree
from oddsmith.language.tree import Node, Value

MAX_TERMS = 1_000_000  # in one sum, with the sums inside it
MAX_SUM_SECONDS = 15  # since a term with large numbers can take any time

Scope = Mapping[str, Any]
Formula = Callable[[Scope], Value]
Hook = Callable[[Node, Callable[[Node], Formula]], Formula | None]

# A key that no variable can have, for how many times the enclosing sums repeat this one, and when they must end.
_BUDGET = " budget"


def evaluate(node: Node, scope: Mapping[str, Value], hook: Hook | None = None) -> Value:
    return formula(node, scope, hook)(scope)


def formula(node: Node, names: Collection[str], hook: Hook | None = None) -> Formula:
    """A function from the values of `names` to the value of `node`. Unknown names are refused at once.

    `hook(node, compile)` is offered every node first, and may give a formula for those that the caller has a meaning
    for, such as `hand(X)`.
    """
    return _Compiler(frozenset(names), hook).compile(node)


def numbers(over: tree.Range, low: Value, high: Value, most: int = MAX_TERMS) -> range:
    """The whole numbers of a range whose ends are known."""
    try:
        first, last = arithmetic.whole(low, "the start of a range"), arithmetic.whole(high, "the end of a range")
    except OddsmithError as error:
        raise error.at(over.place) from None
    if last - first >= most:
        raise OddsmithError(
            f"this range has {arithmetic.written(last - first + 1)} values, past the limit of {most:,} here",
            "Use a shorter range, or a formula in place of the sum.",
            over.place,
        )
    return range(first, last + 1)


def relation_of(call: tree.Call) -> str:
    """The comparison that ends a call of `HG`."""
    usage = "HG(deck, successes, drawn, k, op), as in HG(60, 4, 7, 1, >=)"
    arithmetic.check_arity(call, 5, usage)
    last = call.arguments[4]
    if not isinstance(last, tree.Relation):
        raise OddsmithError("HG ends with one of = < <= > >=, without quotes", f"Write {usage}.", last.place)
    return last.op


def misplaced(node: Node) -> OddsmithError:
    """The error for a node that has no value as a number."""
    if isinstance(node, tree.Range):
        return OddsmithError("a range is not a number", "Compare with both ends: 2 <= x <= 4.", node.place)
    if isinstance(node, tree.Relation):
        return OddsmithError("a comparison needs a number on each side", "Write it like x >= 2.", node.place)
    if isinstance(node, tree.Moment | tree.Given):
        word = node.kind.replace("in cards", "in … cards") if isinstance(node, tree.Moment) else "given"
        return OddsmithError(f'"{word}" has no meaning here', "It belongs in a question for odds.", node.place)
    remedy = 'For conditions, write "and", "or" and "not".'
    return OddsmithError("|, & and ~ work on sets of cards", remedy, node.place)


def _placed(apply: Callable[..., Value], parts: list[Formula], place: Place) -> Formula:
    def run(scope: Scope) -> Value:
        try:
            return apply(*[part(scope) for part in parts])
        except OddsmithError as error:
            raise error.at(place) from None

    return run


class _Compiler:
    def __init__(self, names: frozenset[str], hook: Hook | None) -> None:
        self.names = names
        self.hook = hook

    def compile(self, node: Node) -> Formula:
        if self.hook and (found := self.hook(node, self.compile)):
            return found
        match node:
            case tree.Number(value=value):
                return lambda _: value
            case tree.Name():
                return self.name(node)
            case tree.Unary(op="-" | "not"):
                operand = self.compile(node.operand)
                return (lambda s: -operand(s)) if node.op == "-" else (lambda s: 0 if operand(s) else 1)
            case tree.Binary() if node.op in arithmetic.OPERATORS:
                return self.binary(node)
            case tree.Compare():
                return self.compare(node)
            case tree.Logic():
                return self.logic(node)
            case tree.Choice():
                then, condition, otherwise = map(self.compile, node.children())
                return lambda s: then(s) if condition(s) else otherwise(s)
            case tree.Call(function="hg"):
                op, counts = relation_of(node), [*map(self.compile, node.arguments[:4])]
                return _placed(lambda n, k, d, x: arithmetic.hypergeometric(n, k, d, x, op), counts, node.place)
            case tree.Call():
                return _placed(arithmetic.function(node).apply, [*map(self.compile, node.arguments)], node.place)
            case tree.Sum():
                return self.total(node)
        raise misplaced(node)

    def name(self, node: tree.Name) -> Formula:
        text = node.text
        if node.style != "bare":
            raise OddsmithError("a number is needed here", "Write a number, or a variable without quotes.", node.place)
        if text not in self.names:
            known = sorted(self.names)
            others = f" The names here are {', '.join(known[:20])}." if known else ""
            remedy = suggestion(text, known, f"Give it a value, as in --set {text}=1.{others}")
            raise OddsmithError(f'nothing is called "{text}"', remedy, node.place)
        return lambda scope: scope[text]

    def binary(self, node: tree.Binary) -> Formula:
        apply, left, right = arithmetic.OPERATORS[node.op], self.compile(node.left), self.compile(node.right)

        def run(scope: Scope) -> Value:
            try:
                return apply(left(scope), right(scope))
            except OddsmithError as error:
                raise error.at(node.place) from None

        return run

    def compare(self, node: tree.Compare) -> Formula:
        first, *rest = map(self.compile, node.operands)
        links = [(arithmetic.RELATIONS[op], operand) for op, operand in zip(node.ops, rest, strict=True)]

        def run(scope: Scope) -> Value:
            left = first(scope)
            for holds, operand in links:
                if not holds(left, left := operand(scope)):
                    return 0
            return 1

        return run

    def logic(self, node: tree.Logic) -> Formula:
        operands, decisive = [*map(self.compile, node.operands)], int(node.op == "or")

        def run(scope: Scope) -> Value:
            for operand in operands:
                if bool(operand(scope)) == decisive:
                    return decisive
            return 1 - decisive

        return run

    def total(self, node: tree.Sum) -> Formula:
        low, high = self.compile(node.over.low), self.compile(node.over.high)
        body = _Compiler(self.names | {node.variable}, self.hook).compile(node.body)
        add = arithmetic.OPERATORS["+"]

        def run(scope: Scope) -> Value:
            repeats, deadline = scope.get(_BUDGET) or (1, time.monotonic() + MAX_SUM_SECONDS)
            terms = numbers(node.over, low(scope), high(scope), MAX_TERMS // repeats)
            inner = {**scope, _BUDGET: (repeats * len(terms), deadline)}
            result: Value = 0
            for inner[node.variable] in terms:
                result = add(result, body(inner))
                if time.monotonic() > deadline:
                    cause = f"this sum takes longer than the limit of {MAX_SUM_SECONDS} seconds"
                    raise OddsmithError(cause, "Use fewer terms, or smaller numbers.")
            return result

        return _placed(lambda result: result, [run], node.place)
