"""A `--keep` rule as a plain function of a hand, for an engine that deals its own hands."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from oddsmith.decks.cards.card_sets import Sets
from oddsmith.decks.cards.deck import Deck
from oddsmith.decks.cards.game_rules import Side
from oddsmith.decks.counting.moments import Timing
from oddsmith.decks.counting.mulligan.habits import hand_judge
from oddsmith.decks.counting.query_layout import Hand, Kinds, merge
from oddsmith.decks.counting.translate import Frame, Translator
from oddsmith.language.tree import Node, Value


class KeepRule(NamedTuple):
    """`groups` hold the positions in the deck of the cards that the rule cannot tell apart.

    `keeps` takes the cards held of each group and the mulligans taken. `sets` has how the rule's names were read.
    """

    groups: Kinds
    keeps: Callable[[Hand, int], Value]
    sets: Sets


def keep_rule(deck: Deck, variables: Mapping[str, Value], keep: Node, on: Side, most: int) -> KeepRule:
    """The rule for up to `most` mulligans. A tag that only a share of the copies carry counts for none."""
    sets = Sets(deck.cards, deck.rules, deck.outside)
    translator, timing = Translator(sets), Timing.at(deck.rules, on)
    frames = [Frame({**variables, "mulligans": taken}, timing, looks_ahead=False) for taken in range(most + 1)]
    queries = [translator.question(keep, frame, condition=True) for frame in frames]
    groups = merge(len(deck.cards), queries)
    return KeepRule(groups, hand_judge(queries, groups), sets)
