"""What a deck is judged by when the player names no goal."""

import re

from oddsmith.decks.cards.deck import BLANK, Card, Deck
from oddsmith.decks.cards.effects import parse_effect
from oddsmith.errors import OddsmithError, Place, listed
from oddsmith.language import tree
from oddsmith.language.parser import parse
from oddsmith.notes import Note

USUAL_TURN = 7
USUAL_MULLIGANS = 3

_REAL_LIST = 10  # different cards; fewer unknown ones are taken to be meant as blanks
_LAND_WORDS = r"^(?:lands?|basic|power|plains|island|swamp|mountain|forest)$|^type[_ ]|sigil$"
_MANA_WORDS = {"add", "treasure", "land", "influence", "put"}


def usual_words(turns: int = USUAL_TURN, *, commander: bool = False) -> str:
    more = "A commander counts double, and a" if commander else "A"
    return (
        f"the usual aim is tempo to turn {turns}: the cost of each spell cast, counted once for every turn from its "
        f"own on, leaving out cards that are there only to make mana. {more} card lost to a mulligan takes off "
        f"{card_penalty(turns):g}"
    )


def card_penalty(turns: int) -> float:
    """What a card is worth against an opponent beyond its tempo. Without this, a player would throw back most hands.

    It is 5 over seven turns, and grows with the turns as the tempo of a perfect curve does.
    """
    return round(20 * turns * (turns + 1) * (turns + 2) / 504) / 4


def is_ramp(card: Card) -> bool:
    """True for a nonland card that is there only to make mana or to find lands, such as a rock, an Elf or a ritual."""
    if card.is_land or (card.attack or 0) > 1 or not card.cost or card.cost.total > 4 or "planeswalker" in card.tags:
        return False
    clauses = [clause for text in card.effects for clause in parse_effect(Place.whole(text, f"{card.name}, effect"))]
    searches = (parse(each.parts["cards"].words) for each in clauses if each.word == "search")
    return bool(card.adds) or any(map(_only_lands, searches)) or any(clause.word in _MANA_WORDS for clause in clauses)


def _only_lands(cards: tree.Node) -> bool:
    match cards:
        case tree.Name(text=text):
            return bool(re.search(_LAND_WORDS, text, re.IGNORECASE))
        case tree.Binary(op="&" | "|", left=left, right=right):
            return (any if cards.op == "&" else all)(map(_only_lands, (left, right)))
    return False


def check_playable(deck: Deck, *, usual: bool = True) -> None:
    """Refuse to give advice on a list of which too little is known: its mana, or for the `usual` aim its costs."""
    rules = deck.rules
    spells = [entry for entry in deck.entries if entry.copies and not entry.card.is_land]
    lands = [entry for entry in deck.entries if entry.copies and entry.card.is_land]
    costless = [(card, n) for card, n in spells if not (card.cost or card.ways or card.sources)]
    coloured = any(way.pips for card, _ in spells if card.cost for way in card.cost.ways)
    colourless = [(card, n) for card, n in lands if coloured and card.makes is None and card.adds is None]
    if usual and 4 * sum(n for _, n in costless) >= sum(n for _, n in spells):
        names = ["the cards that it leaves out" if card == BLANK else card.name for card, _ in costless]
        cause = f"the cost of {listed(names, 'and', most=3)} is not known" if names else "it has no spells"
        example = "12 Bear cost=2" + "FG"[not rules.influence] * rules.has_lands
    elif 4 * sum(n for _, n in colourless) > sum(n for _, n in lands):
        cause = f"the colours of {listed([card.name for card, _ in colourless], 'and', most=3)} are not known"
        example = f"4 Dual makes={rules.colours[:2]}"
    elif rules.ink and not any(rules.ink in card.tags for card, _ in spells):
        cause, example = f"no card is known to be {rules.ink}", f"4 Stitch cost=2 #{rules.ink}"
    elif rules.has_lands and not lands and not any(card.adds or card.ways for card, _ in spells):
        cause, example = f"no card is known to be {'power' if rules.influence else 'a land'}", "24 Land"
    else:
        return
    raise _too_little_known(cause, example)


def check_known(deck: Deck) -> None:
    """Refuse to play a real list that has no card data, whose cards would nearly all be blanks."""
    rules = deck.rules
    unknown = {
        card.name: copies
        for card, copies in deck.entries
        if copies and not (card.typed or card.cost or card.is_land or card.sources)
    }
    has_mana = rules.has_lands or rules.crystals or rules.ink
    if has_mana and len(unknown) >= _REAL_LIST and 2 * sum(unknown.values()) > deck.size:
        raise _too_little_known(f"nothing is known of {listed(unknown, 'and', most=3)}", "12 Bear cost=2")


def _too_little_known(cause: str, example: str) -> OddsmithError:
    describe = f"describe every card on its line, as in '{example}'."
    remedy = f"Get the list's cards with oddsmith cards fetch, give a file of them with --cards, or {describe}"
    return OddsmithError(
        Note(f"this list cannot be judged by playing it: {cause}", "no-card-data"),
        Note(remedy, "no-card-data", plain=f"Add card data, or {describe}"),
    )


def usual_goal(deck: Deck) -> str:
    """The usual aim as a goal. A card played as a land costs nothing, so the lands need not be left out."""
    ramp = [f'"{card.name}"' for card in deck.cards if is_ramp(card) and '"' not in card.name]
    spells = f"~({' | '.join(dict.fromkeys(ramp))})" if ramp else "~costs(0)"
    return f"E(tempo({spells}){' + tempo(#commander)' * bool(deck.commanders)})"
