"""What a forecast comes to, and rough odds that the cards which it sees will bring what is lacking.

The odds count the outs that are really left in the library. They are only features for the network, and no answer.
"""

from typing import Annotated

from oddsmith.decks.goldfish.player.agent import Agent
from oddsmith.decks.goldfish.player.supply import DEMANDS, pays, served, total, unmet
from oddsmith.decks.goldfish.rules.rulebook import MAX_TURN, Rulebook
from oddsmith.decks.goldfish.rules.state import State
from oddsmith.support.kernels import inlined
from oddsmith.support.records import Floats, Shorts

# A land that is found cannot be played, or replaces another, or adds to them.
DROPS = 3
NO_DROP, FILLED_DROP, OPEN_DROP = range(DROPS)

_MOST_LACKING, _MOST_SEEN = 6, 24
# The share of the `unseen` cards that count: they help only if one more mana turns up too, as a land or otherwise.
_WITH_A_DROP, _WITH_NO_DROP = 0.4, 0.1


class Outlook:
    """A card is seen when it is drawn or looked at for the first time."""

    holds: int  # 1 if the target will be in hand
    cost: int  # the target's, as things stand
    supply: int  # of the last turn
    need: int  # that cost, and that of the aids on that turn
    misses: int  # land drops for which there is no land
    seen_by_miss: Annotated[Shorts, MAX_TURN + 2]  # the cards that could bring a land in time for each, and then in all
    seen: int  # cards that could bring the target
    seen_now: int  # on this turn
    unseen: int  # further cards that the last turn could show, if the target's cost were not kept back
    idle: int  # mana that has nothing to do, and could pay for the aids that are drawn

    # `weigh` adds these.
    short: int  # by how much mana the last turn falls short; below 0, the mana to spare
    colours_short: int  # the same for the target's coloured symbols
    gains: int  # the row of the agent's `gain` that holds for a card that is found
    target_chance: float
    mana_chance: float
    found: Annotated[Floats, _MOST_LACKING + 1]  # the chance of having found so many sources of mana


@inlined
def weigh(rules: Rulebook, agent: Agent, state: State, outlook: Outlook) -> None:
    supply, need = outlook.supply, outlook.need
    outlook.short, outlook.colours_short = total(need) - total(supply), -2
    for at in range(1, DEMANDS):
        if total(outlook.cost >> 8 * at):
            outlook.colours_short = max(outlook.colours_short, total(need >> 8 * at) - total(supply >> 8 * at))
    lack = min(_MOST_LACKING, max(outlook.short, outlook.colours_short))
    chained = min(float(outlook.idle), outlook.seen * agent.cantrip_share) * agent.cantrip_shows  # by cantrips to come
    later = state.turn < rules.turns
    drop = OPEN_DROP if outlook.misses else FILLED_DROP if later or state.drops > 0 else NO_DROP
    outlook.gains, outlook.target_chance = DROPS * later + drop, 1.0
    if not outlook.holds:
        outs = 0
        for kind in range(rules.kinds):
            outs += state.shuffled[kind] * agent.finds_target[kind]
        unseen = outlook.unseen * (_WITH_A_DROP if outlook.misses and lack <= 0 else _WITH_NO_DROP)
        outlook.target_chance = _any_of(outs / max(1, state.unseen), outlook.seen + chained + unseen)
    outlook.mana_chance = _mana_chance(rules, agent, state, outlook, lack, chained) if lack > 0 else 1.0


@inlined
def _mana_chance(rules: Rulebook, agent: Agent, state: State, outlook: Outlook, lack: int, chained: float) -> float:
    """The chance of finding the mana that is lacking, one source at a time or all in one card."""
    misses, gain = outlook.misses, agent.gain[outlook.gains]
    enough = some = 0  # the cards that bring all that is lacking, and those that bring some of it
    for kind in range(rules.kinds):
        brings_all, brings_some = brings(gain[kind], outlook.supply, outlook.need)
        enough, some = enough + state.shuffled[kind] * brings_all, some + state.shuffled[kind] * brings_some
    share, found, seen = (enough if lack == 1 else some) / max(1, state.unseen), outlook.found, 0
    for count in range(lack + 1):
        found[count] = count == 0
    for miss in range(misses + 1):
        while seen < min(_MOST_SEEN, outlook.seen_by_miss[miss]):
            seen += 1
            found[lack] += share * found[lack - 1]
            for count in range(lack - 1, 0, -1):
                found[count] += share * (found[count - 1] - found[count])
            found[0] -= share * found[0]
        late = miss - max(0, misses - lack)  # With only so many found by this drop, lands alone come too late.
        if 0 <= late < lack and miss < misses:
            found[late] *= agent.boost_share
    chance = float(found[lack])
    for _ in range(lack - max(1, misses)):  # So many of the sources must be more than a land.
        chance *= min(1.0, agent.boost_share * seen)
    if lack == 1 and misses > 1:
        return chance
    cards = chained + outlook.unseen * agent.boost_share + seen * (lack > 1)
    return chance + (1 - chance) * _any_of(enough / max(1, state.unseen), cards)


@inlined
def brings(gain: int, supply: int, need: int) -> tuple[bool, bool]:
    """Whether a card with this `gain` brings all the mana that is lacking, and whether it brings some of it."""
    return pays(supply + gain, need), served(gain) & unmet(supply, need) != 0


@inlined
def _any_of(share: float, cards: float) -> float:
    """About the chance that one of so many cards is among this share of the library."""
    mean = cards * share * (1 + share)
    return 1 - 1 / (1 + mean * (1 + mean / 2 * (1 + mean / 3)))
