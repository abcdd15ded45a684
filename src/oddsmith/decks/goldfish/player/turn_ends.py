"""What a player would notice of simulated games, read from the states in which their turns ended."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith.decks.goldfish.player.agent import AMOUNT
from oddsmith.decks.goldfish.player.games import TAKEN
from oddsmith.decks.goldfish.player.simulator import Simulator
from oddsmith.decks.goldfish.rules.rulebook import SCORE, Floats, Ints, State
from oddsmith.decks.goldfish.usual_aim import is_ramp
from oddsmith.decks.lists.parsed_list import COMMANDER

_EARLY, _LATE = 4, 5  # the turns on which a lack of mana is judged, and a lack of spells
_COLOUR_SHIFTS = 8 * np.arange(6)


class Symptom(NamedTuple):
    """Something that a game shows: how often it happens if it is a `chance`, and otherwise how much of it there is.

    `words` label its figure, and `clause` says it of a hand, with `{}` for the figure.
    """

    code: str
    words: str
    clause: str
    wanted: bool
    chance: bool = True


def symptoms(simulator: Simulator, results: Floats, ends: State) -> dict[Symptom, Floats]:
    """A number for each game of `Simulator.watched`. The games must be played for the usual aim."""
    setting, rules, agent = simulator.setting, simulator.rules, simulator.agent
    turns, game, cells = int(rules.turns), setting.deck.rules, int(rules.market - rules.pool)
    early, late = min(_EARLY, turns), min(_LATE, turns)
    found: dict[Symptom, NDArray[Any]] = {}
    earned = np.diff(ends[:, :early, SCORE], prepend=0) / rules.scale
    spent = (earned / (turns - np.arange(early))).sum(axis=1)
    commanders = [face for zone, face, copies in setting.cards.holdings if zone == COMMANDER and copies]
    for face in commanders:
        card, cell = setting.cards.faces[face], setting.packing.cells.get(("waiting", setting.kind_of[face]))
        if cell and card.cost:
            turn, name = min(turns, max(1, card.cost.total)), card.name if commanders[1:] else "commander"
            clause = f"casts {'the ' * (not commanders[1:])}{name} by turn {turn} in {{}} of games"
            found[Symptom("commander", f"{name} by turn {turn}", clause, True)] = ends[:, turn - 1, cell] == 0
            spent -= card.cost.total * (ends[:, early - 1, cell] == 0)  # the aim counts it double

    held = ends[:, early - 1, rules.pool : rules.market].astype(np.int64)
    board, spells = held @ agent.on_board[:cells], np.flatnonzero(agent.role[:cells])
    mana = board >> AMOUNT & 255
    if early > 2 and not game.crystals:
        unit = "ink" if game.ink else game.lands
        unit = "mana" if unit == "lands" and any(map(is_ramp, setting.deck.cards)) else unit
        found[_trouble("stuck", f"stuck on two {unit} on turn {early}")] = mana <= 2
    if game.has_lands:
        lacking = (_colours(agent.pips[spells])[None] > _colours(board)[:, None]).any(axis=2)
        affordable = (held[:, spells] > 0) & (agent.price[spells] <= mana[:, None])
        words = f"short of {'influence' if game.influence else 'a colour'} on turn {early}"
        found[_trouble("colours", words)] = np.asarray((lacking & affordable).any(axis=1))
    left = ends[:, late - 1, rules.pool + spells].sum(axis=1)
    found[_trouble("flood", f"out of spells by turn {late}")] = left == 0
    if simulator.mulligans and game.mulligan != "aside":
        found[_trouble("mulligan", "down a card")] = simulator.penalties[results[:, TAKEN].astype(np.int64)] > 0
    mana_word = "ink" if game.ink else "power" if game.influence else "mana"
    words, clause = f"{mana_word} spent by turn {early}", f"spends {{}} {mana_word} on spells by turn {early}"
    found[Symptom("spent", words, clause, True, chance=False)] = spent
    return {symptom: games.astype(float) for symptom, games in found.items()}


def _trouble(code: str, words: str) -> Symptom:
    return Symptom(code, words, f"is {words} in {{}} of games", False)


def _colours(packed: Ints) -> Ints:
    return packed[:, None] >> _COLOUR_SHIFTS & 255
