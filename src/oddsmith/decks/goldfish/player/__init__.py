"""A simulated player, and the seer whose foresight bounds best play from above.

The `planner` tries the ways to play out a turn, and takes the one that the `network` values most. The network sees a
state through `encoding`, as the `features` that `card_traits` describes. If the goal asks for a card, a `forecast` also
tells it what that `target` still lacks. It starts from weights that ship with the product, and `learning` fits it to
each deck by games of its own. Where that is slow work, as with cantrips, `lookahead` settles the close calls. The
player is never given the order of the library, which only the deal and `foresight` read.

Where no choice is hard, the seer wins no more games than the player:

>>> from oddsmith import goldfish
>>> player, seer = goldfish("20 Forest; 40 Bear cost=1G", "cast(Bear)", turn=2, simulate=1000).rows
>>> (seer.measure, player.value == seer.value)
('foresight', True)
"""

NEGATIVE_INDEXES = False  # No compiled code here may index by NONE, or count from the end. See `kernels.part`.
