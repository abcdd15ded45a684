"""Which of the features that tell of a forecast a state has."""

import math

from oddsmith.decks.goldfish.player.agent import GAPS, Agent, Sight
from oddsmith.decks.goldfish.player.forecast import Means
from oddsmith.decks.goldfish.player.outlook import Outlook
from oddsmith.decks.goldfish.player.sight import add_feature, level
from oddsmith.decks.goldfish.rules.state import State
from oddsmith.support.kernels import inlined

# How many values each summary can take.
SPANS = 4  # turns left
LACKS = 4  # mana that is lacking
SEEN, FEW = 16, 8  # cards
PAIRS = 4  # cards, counted in twos
MISSES, TOPS = 3, 4
ODDS, ROUGH_ODDS = 20, 12
# What a card or a step is worth depends most on the turns left, and on whether the target or its mana is lacking. So
# each has a feature for each such plight.
PLIGHTS = SPANS * 2 * 2


@inlined
def read_outlook(agent: Agent, state: State, sight: Sight, outlook: Outlook, means: Means) -> int:
    """Add the outlook's features to the sight. Gives the plight."""
    span, lack = level(sight.left, SPANS), level(max(outlook.short, outlook.colours_short), LACKS)
    sight.supply, sight.need, sight.gains = outlook.supply, outlook.need, outlook.gains
    needs, misses, later = outlook.holds * LACKS + lack, outlook.misses > 0, span > 0
    row = ((span * 2 + outlook.holds) * 2 + misses) * GAPS + level(outlook.short + 3, GAPS)
    add_feature(sight, agent.target_features + row * LACKS + level(outlook.colours_short + 1, LACKS))
    seen = outlook.seen_by_miss[outlook.misses] if outlook.holds else outlook.seen
    add_feature(sight, agent.sight_features + ((needs * 2 + misses) * 2 + later) * SEEN + level(seen, SEEN))
    if misses:
        row = level(outlook.misses - 1, MISSES) * LACKS + lack
        add_feature(sight, agent.miss_features + row * FEW + level(outlook.seen_by_miss[0], FEW))
    row = (needs * 2 + later) * PAIRS + level((outlook.seen_now + 1) // 2, PAIRS)
    add_feature(sight, agent.dig_features + row * PAIRS + level((outlook.unseen + 1) // 2, PAIRS))
    row = (span * TOPS + level(state.tops, TOPS)) * 2 + (means.shuffles > 0)
    add_feature(sight, agent.top_features + row * 2 * LACKS + needs)
    chance = min(1.0, max(0.0, outlook.target_chance * outlook.mana_chance))
    stretched = (1 + math.sqrt(chance) - math.sqrt(1 - chance)) / 2  # so that the levels are finest near 0 and 1
    add_feature(sight, agent.odds_features + span * ODDS + level(int(stretched * ODDS), ODDS))
    for at, part in enumerate((outlook.target_chance, outlook.mana_chance)):
        add_feature(sight, agent.part_odds_features + at * ROUGH_ODDS + level(int(part * (ROUGH_ODDS - 1)), ROUGH_ODDS))
    add_feature(sight, agent.idle_features + level(outlook.idle, FEW))
    if means.barred:
        add_feature(sight, agent.barred_features + span)
    return (span * 2 + outlook.holds) * 2 + (lack > 0)


@inlined
def add_in_plight(sight: Sight, first: int, at: int, plight: int) -> None:
    """Add the feature of a card or a step, whose family begins at `first`."""
    add_feature(sight, first + at * PLIGHTS + plight)
