"""Writing down a state's features."""

from oddsmith.decks.goldfish.player.agent import Sight
from oddsmith.support.kernels import inlined


@inlined
def level(number: int, levels: int) -> int:
    return min(max(number, 0), levels - 1)


@inlined
def add_feature(sight: Sight, feature: int) -> None:
    sight.active[sight.count] = feature
    sight.count += 1
