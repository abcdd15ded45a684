"""The few sentences that a report leads with: the commander, what is worth doing, and the hardest card."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from oddsmith.decks.advice.card_fixes import finds_mana, land_count, usual_land_count
from oddsmith.decks.advice.curve import TARGET, Curve, swapped
from oddsmith.decks.advice.deck_report import ReportLine
from oddsmith.decks.cards.deck import Card, Deck
from oddsmith.decks.cards.deck_limits import breaches
from oddsmith.decks.counting.deck_context import DeckContext
from oddsmith.decks.counting.mulligan.habits import Habits
from oddsmith.errors import listed
from oddsmith.notes import Note

_MOST_THINGS = 2
_LEAST_GAIN = Fraction(1, 200)  # in the mean chance of the colours, for a swap of basic lands to be worth a word
_NEAR_ENOUGH = Fraction(1, 20)  # below the target, before new lands are worth buying
_FAR_SHORT = Fraction(3, 4)
_FEWER_LANDS, _MORE_LANDS = 1 / 15, 1 / 6  # of the deck: how far from the usual number of lands is still no news
_DEAR = 5  # a card that costs more is often not cast for its printed cost
_COMMANDER_WEIGHT = 6  # copies that a commander counts as, since it is there in every game


def headlines(curve: Curve, lines: Sequence[ReportLine]) -> list[str]:
    """Advice is left out where cards are not known, and in a game that is under way."""
    deck, judged = curve.context.deck, [line for line in lines if not line.split and line.cases.drawn]
    if not judged:
        return []
    sentences = [_commander(line) for line in judged if line.spell.commander]
    known = all(card.typed and (card.makes is not None or not card.is_land) for card, n in deck.entries if n)
    hardest = min(judged, key=lambda line: line.hardness)
    if known and land_count(deck) and not curve.context.habits.in_progress:
        wanted = [line for line in judged if not line.optional]
        things = [*_land_count(deck), *_basics(curve, wanted), *_duals(deck, wanted)][:_MOST_THINGS]
        if not things and not hardest.optional and hardest.cases.colours < _FAR_SHORT:
            text = f"Treat {hardest.spell.label} as a late play, or replace it: a few other lands would not be enough."
            things = [Note(text, "too-demanding", card=hardest.spell.label)]
        fine = "No simple change to the lands stands out."
        sentences += things or [Note(f"{fine} oddsmith advise tries changes by playing them.", "nothing-to-do", fine)]
    sentences.append(_hardest(hardest))
    if beyond := [line.spell.label for line in judged if line.beyond_lands and line.whole and line is not hardest]:
        sentences.append(Note(f"The lands can never pay for {listed(beyond, 'or', most=4)}.", "never-castable"))
    return sentences


def _commander(line: ReportLine) -> str:
    when = f"on turn {line.timing.turn} " if line.timing.turn is not None else ""
    text = f"{line.spell.label} can be cast {when}in {float(line.cases.live):.0%} of games from lands alone"
    played = f", and in {line.played.value:.0%} when the deck is played, with its ramp" if line.played else ""
    return Note(f"{text}{played}.", "commander", card=line.spell.label)


def _hardest(line: ReportLine) -> str:
    cases, start = line.cases, f"The hardest card to cast is {line.spell.label}"
    when = f" on turn {line.timing.turn}" if line.timing.turn is not None else ""
    if cases.colours < TARGET:
        text = f"{start}: given enough lands{when}, it has its colours {float(cases.colours):.1%} of the time."
    else:
        text = f"{start}: if drawn, it can be cast{when} {float(cases.if_drawn):.1%} of the time."
    return Note(text, "hardest-card", card=line.spell.label)


def _land_count(deck: Deck) -> list[str]:
    for breach in breaches(deck):
        if breach.rule == "lands":
            return [Note(f"The deck is not legal: {breach.text}.", "not-legal")]
    spells = [(card, copies) for card, copies in deck.entries if not card.is_land]
    costed = 5 * sum(copies for card, copies in spells if card.cost) >= 4 * sum(copies for _, copies in spells)
    usual, lands = usual_land_count(deck), land_count(deck)
    if usual is None or not costed or not deck.rules.is_magic:
        return []
    # Winning lists stray far from the usual number if they have other mana or utility lands, or skip printed costs.
    other_mana = sum(copies for card, copies in spells if finds_mana(card) or card.less or card.ways)
    utility = sum(copies for card, copies in deck.entries if card.is_land and (card.simplified or not card.makes))
    dear = sum(max(0, card.cost.total - _DEAR) * copies for card, copies in spells if card.cost)
    if -_FEWER_LANDS * deck.size - other_mana / 2 - dear / 10 <= lands - usual <= _MORE_LANDS * deck.size + utility / 2:
        return []
    text = f"{'Add' if lands < usual else 'Cut'} some lands: the deck has {lands}, and winning decks with this curve"
    text += f" play about {usual:.0f}."
    return [Note(f"{text} oddsmith advise finds the number by playing it.", "land-count", plain=text)]


def _basics(curve: Curve, lines: Sequence[ReportLine]) -> list[str]:
    """The best swap of one basic land for another, from the colour that is missed least to the one missed most."""
    deck = curve.context.deck
    copies = Counter[str]()
    for card, number in deck.entries:
        copies[card.name] += number
    weights = [_COMMANDER_WEIGHT if line.spell.commander else copies[line.spell.card.name] for line in lines]
    basics = {card: n for card, n in deck.entries if n and card.makes and _is_basic(card)}
    if len(basics) < 2 or not lines:
        return []

    def missed_by(basic: Card) -> Fraction:
        """How often a card lacks its colours, shared among its symbols and summed for this colour."""
        missed = Fraction(0)
        for line, weight in zip(lines, weights, strict=True):
            pips = line.spell.cost.ways[0].pips
            missed += weight * (1 - line.cases.colours) * Fraction(pips.count(basic.makes or ""), len(pips) or 1)
        return missed

    cache = curve.context.cache

    def colours(version: Deck) -> Fraction:
        shuffled = Curve(DeckContext(version, curve.context.variables, Habits(), cache))
        found = [shuffled.cases(line.spell, line.timing).colours for line in lines]
        return sum((chance * weight for chance, weight in zip(found, weights, strict=True)), Fraction(0)) / sum(weights)

    wanted = max(basics, key=missed_by)
    spare = [card for card in basics if card.makes != wanted.makes and basics[card] > 1]
    if not spare or not missed_by(wanted):
        return []
    out = min(spare, key=missed_by)
    means = [colours(deck)]
    # The last copy stays, for the cards that search for one.
    while len(means) < basics[out]:
        if (mean := colours(swapped(deck, out, wanted, len(means)))) < means[-1] + _LEAST_GAIN / 4:
            break
        means.append(mean)
    if means[-1] - means[0] < _LEAST_GAIN:
        return []
    number, plain = len(means) - 1, " before mulligans" * bool(curve.context.habits.keep)
    text = f"Swap {number} {out.name} for {number} {wanted.name}: the average spell then has its colours on time "
    text += f"{float(means[-1]):.1%} of the time{plain}, up from {float(means[0]):.1%}."
    return [Note(text, "swap-basics", vs=f"+{number} {wanted.name}; -{number} {out.name}")]


def _is_basic(card: Card) -> bool:
    return card.is_land and len(card.makes or "") == 1 and bool(card.tags & {"basic", "sigil"})


def _duals(deck: Deck, lines: Sequence[ReportLine]) -> list[str]:
    """The one colour of which a few more sources would do the most."""
    fixable = [
        line for line in lines if len(set(line.fix.sources)) == 1 and 6 * len(line.fix.sources) <= land_count(deck)
    ]
    by_colour = {colour: [line for line in fixable if colour in line.fix.sources] for colour in deck.rules.colours}
    colour = max(by_colour, key=lambda colour: sum(TARGET - line.cases.colours for line in by_colour[colour]))
    helped = sorted(by_colour[colour], key=lambda line: line.hardness)
    if not helped or helped[0].cases.colours >= TARGET - _NEAR_ENOUGH:
        return []
    number, others = max(len(line.fix.sources) for line in helped), f" and {len(helped) - 1} more" * (len(helped) > 1)
    sources = "a source" if number == 1 else f"{number} sources"
    text = f"Add {sources} of {colour} without losing the other colours, as duals do: "
    text += f"that takes the colours of {helped[0].spell.label}{others} to {float(TARGET):.0%}."
    return [Note(text, "more-sources")]
