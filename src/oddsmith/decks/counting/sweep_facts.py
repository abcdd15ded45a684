"""What a count found out on the way to its numbers, for the notes that stand beside them."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.deck import BLANK, LAND_TAGS
from oddsmith.decks.cards.left_out import left_out
from oddsmith.decks.counting.card_pool import CardPool
from oddsmith.decks.counting.deck_context import DeckContext
from oddsmith.decks.counting.moments import Timing
from oddsmith.notes import Note


class SweepFacts(NamedTuple):
    """What one part of a sweep found out on the way to its numbers. `names` has the cards that each stands for."""

    pool: CardPool
    copies: tuple[int, ...]
    blanks: int
    timings: Sequence[Timing]
    names: dict[str, Members]
    notes: Sequence[str]
    warnings: Sequence[str]
    aim: str


def facts_of(context: DeckContext, timings: Sequence[Timing], aim: str) -> SweepFacts:
    deck, names = context.deck, context.names
    notes, warnings = [*deck.notes], [*deck.warnings, *names.sets.warnings]
    notes += [f"{body} is counted only in the games where {condition}" for body, condition in names.translator.givens]
    if names.sets.mana_asked:
        approximated = {card.name: card.approximated for card, n in deck.entries if n and card.approximated}
        by_reason = {why: [name for name in approximated if approximated[name] == why] for why in approximated.values()}
        notes += [f"approximated: {'; '.join(cards)} ({why})" for why, cards in by_reason.items()]
    if names.sets.mana_asked or not LAND_TAGS.isdisjoint(names.sets.readings):
        played = [*(card for card, copies in deck.entries if copies), *deck.commanders]
        notes += [Note(gaps, "left-out")] if (gaps := left_out(played, deck.rules)) else []
    if deck.rules.starts_in_hand and context.required():
        notes.append(f"a {deck.rules.starts_in_hand.title()} takes a place in the opening hand")
    if deck.rules.must_hold:
        tag = deck.rules.must_hold
        if context.required():
            notes.append(f"a hand with no {tag} is dealt again")
        else:
            text = f"no card is tagged #{tag}, so a hand with no {tag} is not dealt again, as it would be"
            warnings.append(Note(text, "unknown-tag"))
    if names.pool.has_shares:
        notes.append("a share is a rule of thumb: that part of the copies, picked at random, carries the tag")
    return SweepFacts(
        names.pool,
        tuple(map(sub, context.copies, context.gone)),
        context.copies[-1] if names.cards[-1] == BLANK else 0,
        timings,
        dict(names.sets.readings),
        notes,
        warnings,
        aim,
    )
