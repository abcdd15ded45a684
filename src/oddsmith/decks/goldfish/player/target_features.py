"""The features that tell the network of a forecast, as named traits. `target_encoding` finds a state's."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from oddsmith.decks.goldfish.player.agent import GAPS, Agent
from oddsmith.decks.goldfish.player.card_traits import OWN, Traits, up_to
from oddsmith.decks.goldfish.player.target_encoding import (
    FEW,
    LACKS,
    MISSES,
    ODDS,
    PAIRS,
    PLIGHTS,
    ROUGH_ODDS,
    SEEN,
    SPANS,
    TOPS,
)

_STEP, _WHOLE = 0.3, 0.4  # the weights of one step of a number, and of a case. Larger ones make learning noisy.
_ODDS_STEP = 0.15


def describe(
    agent: Agent, family: Callable[[Iterable[Traits]], int], cards: Sequence[str], steps: Sequence[str]
) -> None:
    """`cards` names the sort of each face, in the hand and then on the board, and `steps` that of each step."""
    spans, lacks, two, pairs = range(SPANS), range(LACKS), range(2), range(PAIRS)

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
        for held, lack, misses, later, seen in product(two, lacks, two, two, range(SEEN))
    )
    agent.miss_features = family(
        up_to("misses", misses + 1, _STEP)
        | up_to(f"by miss {lack > misses}", seen, _STEP)
        | cases(f"misses {misses} {lack} {seen}")
        for misses, lack, seen in product(range(MISSES), lacks, range(FEW))
    )
    agent.dig_features = family(
        up_to(f"sees now {later}", now, _STEP)
        | up_to(f"sees now {held} {lack} {later}", now, _STEP)
        | up_to(f"unseen {held} {lack} {later}", unseen, _STEP)
        for held, lack, later, now, unseen in product(two, lacks, two, pairs, pairs)
    )
    agent.top_features = family(
        cases(f"tops {tops} {left} {shuffles}", f"tops {tops} {left} {shuffles} {held} {lack}")
        for left, tops, shuffles, held, lack in product(spans, range(TOPS), two, two, lacks)
    )
    agent.odds_features = family(
        up_to("odds", odds, _ODDS_STEP) | {f"odds {left} {odds}": _ODDS_STEP}
        for left, odds in product(spans, range(ODDS))
    )
    agent.part_odds_features = family(
        up_to(name, odds, _ODDS_STEP) for name, odds in product(("target odds", "mana odds"), range(ROUGH_ODDS))
    )
    agent.idle_features = family(up_to("idle", mana, _ODDS_STEP) for mana in range(FEW))
    agent.out_features = family(
        {f"luck brings {much}": 0.5, f"{OWN}luck brings {much}": 0.25} for much in ("all", "some")
    )
    agent.barred_features = family({"barred": _WHOLE, f"{OWN}barred {left}": 0.7} for left in spans)
    agent.card_plight_features, agent.step_plight_features = (
        family(
            {f"{sort} in {plight}": _STEP, f"{OWN}{name} {at} in {plight}": 0.5} if sort else {}
            for (at, sort), plight in product(enumerate(sorts), range(PLIGHTS))
        )
        for name, sorts in (("card", cards), ("step", steps))
    )
