"""A simulated player, and the seer whose foresight bounds best play from above.

The `planner` tries the ways to play out a turn, and takes the one that the `network` values most. The network learns
each deck from games of its own. Neither is given the order of the deck, which only the deal and `foresight` read.

Where no choice is hard, the player wins just the games that the seer does:

>>> from oddsmith import goldfish
>>> player, seer = goldfish("20 Forest; 40 Bear cost=1G", "cast(Bear)", turn=2, simulate=1000).rows
>>> (seer.measure, player.value == seer.value)
('foresight', True)
"""
