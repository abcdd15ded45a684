"""The features that tell the network of a forecast: how they are described, and which of them a state has."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product

from oddsmith.decks.goldfish.player.agent import GAPS, Agent, Sight
from oddsmith.decks.goldfish.player.card_traits import OWN, Traits, up_to
from oddsmith.decks.goldfish.player.forecast import Means
from oddsmith.decks.goldfish.player.outlook import Outlook
from oddsmith.decks.goldfish.player.sight import add_feature, level
from oddsmith.decks.goldfish.rules.state import State
from oddsmith.support.kernels import inlined

# How many values each summary can take.
_SPANS = 4  # turns left
_LACKS = 4  # mana that is lacking
_SEEN, _FEW = 16, 8  # cards
_PAIRS = 4  # cards, counted in twos
_MISSES, _TOPS = 3, 4
_ODDS, _ROUGH_ODDS = 20, 12
# What a card or a step is worth depends most on the turns left, and on whether the target or its mana is lacking. So
# each has a feature for each such plight.
_PLIGHTS = _SPANS * 2 * 2

_STEP, _WHOLE = 0.3, 0.4  # the weights of one step of a number, and of a case. Larger ones make learning noisy.
_ODDS_STEP = 0.15


def describe(
    agent: Agent, family: Callable[[Iterable[Traits]], int], cards: Sequence[str], steps: Sequence[str]
) -> None:
    """`cards` names the sort of each face, in the hand and then on the board, and `steps` that of each step."""
    spans, lacks, two, pairs = range(_SPANS), range(_LACKS), range(2), range(_PAIRS)

    def cases(*names: str) -> Traits:
        return dict.fromkeys(names, _WHOLE)

    agent.target_features = family(
        up_to("short", short, _STEP)
        | up_to("colours short", colours, _STEP)
        | cases(f"held {held} {left}", f"short {short} {colours} {held} {left > 0}")
        | cases(f"short {short} {left} {misses}", f"colours short {colours} {left} {misses}")
        for left, held, misses, short, colours in product(spans, two, two, range(GAPS), lacks)
    )
    agent.sight_features = family(
        up_to(f"may see {held}", seen, _STEP)
        | up_to(f"may see {held} lack {lack}", seen, _STEP)
        | cases(f"needs {held} {lack}", f"needs {held} {lack} {misses} {later}")
        | cases(f"needs {held} {lack} {misses} {later} {seen}")
        for held, lack, misses, later, seen in product(two, lacks, two, two, range(_SEEN))
    )
    agent.miss_features = family(
        up_to("misses", misses + 1, _STEP)
        | up_to(f"by miss {lack > misses}", seen, _STEP)
        | cases(f"misses {misses} {lack} {seen}")
        for misses, lack, seen in product(range(_MISSES), lacks, range(_FEW))
    )
    agent.dig_features = family(
        up_to(f"sees now {later}", now, _STEP)
        | up_to(f"sees now {held} {lack} {later}", now, _STEP)
        | up_to(f"unseen {held} {lack} {later}", unseen, _STEP)
        for held, lack, later, now, unseen in product(two, lacks, two, pairs, pairs)
    )
    agent.top_features = family(
        cases(f"tops {tops} {left} {shuffles}", f"tops {tops} {left} {shuffles} {held} {lack}")
        for left, tops, shuffles, held, lack in product(spans, range(_TOPS), two, two, lacks)
    )
    agent.odds_features = family(
        up_to("odds", odds, _ODDS_STEP) | {f"odds {left} {odds}": _ODDS_STEP}
        for left, odds in product(spans, range(_ODDS))
    )
    agent.part_odds_features = family(
        up_to(name, odds, _ODDS_STEP) for name, odds in product(("target odds", "mana odds"), range(_ROUGH_ODDS))
    )
    agent.idle_features = family(up_to("idle", mana, _ODDS_STEP) for mana in range(_FEW))
    agent.barred_features = family({"barred": _WHOLE, f"{OWN}barred {left}": 0.7} for left in spans)
    agent.card_plight_features, agent.step_plight_features = (
        family(
            {f"{sort} in {plight}": _STEP, f"{OWN}{name} {at} in {plight}": 0.5} if sort else {}
            for (at, sort), plight in product(enumerate(sorts), range(_PLIGHTS))
        )
        for name, sorts in (("card", cards), ("step", steps))
    )


@inlined
def read_outlook(agent: Agent, state: State, sight: Sight, outlook: Outlook, means: Means) -> int:
    """Add the outlook's features to the sight. Gives the plight."""
    span, lack = level(sight.left, _SPANS), level(max(outlook.short, outlook.colours_short), _LACKS)
    needs, misses, later = outlook.holds * _LACKS + lack, outlook.misses > 0, span > 0
    row = ((span * 2 + outlook.holds) * 2 + misses) * GAPS + level(outlook.short + 3, GAPS)
    add_feature(sight, agent.target_features + row * _LACKS + level(outlook.colours_short + 1, _LACKS))
    seen = outlook.seen_by_miss[outlook.misses] if outlook.holds else outlook.seen
    add_feature(sight, agent.sight_features + ((needs * 2 + misses) * 2 + later) * _SEEN + level(seen, _SEEN))
    if misses:
        row = level(outlook.misses - 1, _MISSES) * _LACKS + lack
        add_feature(sight, agent.miss_features + row * _FEW + level(outlook.seen_by_miss[0], _FEW))
    row = (needs * 2 + later) * _PAIRS + level((outlook.seen_now + 1) // 2, _PAIRS)
    add_feature(sight, agent.dig_features + row * _PAIRS + level((outlook.unseen + 1) // 2, _PAIRS))
    row = (span * _TOPS + level(state.tops, _TOPS)) * 2 + (means.shuffles > 0)
    add_feature(sight, agent.top_features + row * 2 * _LACKS + needs)
    chance = min(1.0, max(0.0, outlook.target_chance * outlook.mana_chance))
    stretched = (1 + math.sqrt(chance) - math.sqrt(1 - chance)) / 2  # so that the levels are finest near 0 and 1
    add_feature(sight, agent.odds_features + span * _ODDS + level(int(stretched * _ODDS), _ODDS))
    for at, part in enumerate((outlook.target_chance, outlook.mana_chance)):
        add_feature(
            sight, agent.part_odds_features + at * _ROUGH_ODDS + level(int(part * (_ROUGH_ODDS - 1)), _ROUGH_ODDS)
        )
    add_feature(sight, agent.idle_features + level(outlook.idle, _FEW))
    if means.barred:
        add_feature(sight, agent.barred_features + span)
    return (span * 2 + outlook.holds) * 2 + (lack > 0)


@inlined
def add_in_plight(sight: Sight, first: int, at: int, plight: int) -> None:
    """Add the feature of a card or a step, whose family begins at `first`."""
    add_feature(sight, first + at * _PLIGHTS + plight)
