"""A typed question as the rows of the Ask menus, and the turns to ask it on.

The typed text is the only copy of the question. A part that no menu can show becomes a row that holds its own words,
so that using a menu never drops anything.
"""

import re
from typing import Any

from pydantic import BaseModel

from oddsmith.decks.cards.card_sets import is_set
from oddsmith.language import tree
from oddsmith.language.parser import parse
from oddsmith.language.tree import Node

USUAL_TURNS = "1..10"

_RELATIONS = {">=": ">=", "==": "=", "<=": "<="}
_SPAN = r"([0-9]{1,4})\s*(?:-|–|to|\.\.)\s*([0-9]{1,4})"
# The language has neither "by turn 5 to 8" nor a bare "by turn". Quoted names are matched so as to pass over them.
_OPEN_TURN = re.compile(rf'"(?:[^"\\]|\\.)*"|(\s+by\s+turn)(?:\s+{_SPAN})?(?=\s*(?:$|\)|and\b|or\b|given\b))', re.I)

Clause = dict[str, Any]


class TypedQuestion(BaseModel):
    question: str
    turn: str = ""


def read_question(typed: TypedQuestion) -> dict[str, Any]:
    """The menus' `clauses` and `joint`, and the `question` and `turn` to give to `odds`."""
    question, spans = _without_open_turns(typed.question)
    node = parse(question)
    joint, parts = (node.op, node.operands) if isinstance(node, tree.Logic) else ("and", (node,))
    turn = re.sub(_SPAN, r"\1..\2", typed.turn.strip()) or next(iter(spans), "")
    if _is_timed(node):
        question = _without_last_turn(question, node) if turn else question
    elif not (isinstance(node, tree.Call) and node.function == "count"):  # ten distributions would fill the page
        turn = turn or USUAL_TURNS
    return {"joint": joint, "clauses": [_clause(part) for part in parts], "question": question, "turn": turn}


def _without_open_turns(question: str) -> tuple[str, list[str]]:
    """The question without any "by turn" that names no one turn, and the ranges of turns that those named."""
    spans: list[str] = []

    def dropped(found: re.Match[str]) -> str:
        if not found[1] or (found[2] and int(found[2]) > int(found[3])):
            return found[0]
        spans.append(f"{found[2]}..{found[3]}" if found[2] else USUAL_TURNS)
        return ""

    return _OPEN_TURN.sub(dropped, question), spans


def _is_timed(node: Node) -> bool:
    """True if every card that the question counts is counted at a moment of its own."""
    if isinstance(node, tree.Moment):
        return True
    return not _is_cards(node) and all(map(_is_timed, node.children()))


def _without_last_turn(question: str, node: Node) -> str:
    """The question without its latest "by turn N", so that the turns that are swept take its place."""
    moments = [(turn, part) for part in tree.walk(node) if isinstance(part, tree.Moment) and (turn := _turn(part)) >= 0]
    last = max((turn for turn, _ in moments), default=None)
    cuts = [(part.body.place.end, part.amount.place.end) for turn, part in moments if turn == last and part.amount]
    for start, end in sorted(cuts, reverse=True):
        question = question[:start] + question[end:]
    return question


def _turn(moment: tree.Moment) -> int:
    """The N of "by turn N", or -1 for any other moment."""
    return _whole(moment.amount) if moment.kind == "by turn" else -1


def _whole(node: Node | None) -> int:
    return int(node.value) if isinstance(node, tree.Number) and node.value.denominator == 1 else -1


def _clause(node: Node) -> Clause:
    words, negated, turn = node.place.words, False, None
    typed = {"text": words, "verb": "typed", "loose": isinstance(node, tree.Given | tree.Choice)}
    if isinstance(node, tree.Unary) and node.op == "not":
        node, negated = node.operand, True
    if isinstance(node, tree.Moment) and _turn(node) >= 0:
        turn = _turn(node)
        node = node.body
    clause = {"text": words, "verb": "have", "negated": negated, "relation": ">=", "count": 1, "turn": turn}
    match node:
        case tree.Compare(ops=(op,), operands=(cards, count)) if op in _RELATIONS and _whole(count) >= 0:
            clause |= {"relation": _RELATIONS[op], "count": _whole(count)}
            subjects: tuple[Node, ...] = (cards,)
        case tree.Call(function="castable", arguments=(_,)):
            clause["verb"], subjects = "cast", node.arguments
        case tree.Call(function="combo", arguments=(_, _, *_)):
            clause["verb"], subjects = "combo", node.arguments
        case _:
            subjects = (node,)
    return clause | {"subjects": [part.place.words for part in subjects]} if all(map(_is_cards, subjects)) else typed


def _is_cards(node: Node) -> bool:
    return is_set(node) and node != tree.Name(node.place, "turn")
