"""Make the weights from which the simulated player starts, for one sort of goal.

    python benchmarks/starting_weights.py chance|kill|mean LIST... --cards FILE [--rounds N]

Many players, each with a random question about a random list, take turns to practise, and all share one set of weights.
After some rounds a player makes way for a new one. So the shared weights come to hold what is true of most decks, and
from them any deck is quickly learnt. A weight belongs to a trait such as "draws cards", and never to a card's name.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from oddsmith.decks.counting.opening_hands import Dealer
from oddsmith.decks.goldfish.development import turn_weights, usual_pace
from oddsmith.decks.goldfish.player import learning
from oddsmith.decks.goldfish.player.agent import HIDDEN, MAX_FEATURES
from oddsmith.decks.goldfish.player.card_traits import OWN
from oddsmith.decks.goldfish.player.features import OUTPUT_ROWS, WEIGHTS_FOLDER, Weights, shipped, untrained
from oddsmith.decks.goldfish.player.simulator import Simulator
from oddsmith.decks.goldfish.setting.goal_parts import development
from oddsmith.decks.goldfish.setting.setting import Setting
from oddsmith.decks.lists.list_reader import read_list
from oddsmith.errors import OddsmithError
from oddsmith.language.parser import parse

PLAYERS = 24  # that take turns
GAMES = 32  # in a round
ROUNDS = {"chance": 24, "kill": 10, "mean": 10}  # that a player stays for
RATE = 0.003  # at first; it falls to nothing


def chance_goal(deck, rng):
    """A goal of a sort that players ask, and its last turn."""
    spells = [card for card, copies in deck.entries for _ in range(copies) if card.cost and not card.is_land]
    card = rng.choice(deck.commanders if deck.commanders and rng.random() < 0.7 else spells)
    name, cost, sort = f'"{card.name}"', card.cost.total, rng.random()
    dearest = max(spells, key=lambda each: ("creature" in each.tags, each.cost.total))
    if sort < 0.12:
        return f'board("{dearest.name}")', rng.randint(2, 4)
    if sort < 0.2:
        turn = rng.randint(2, 5)
        return f"mana >= {turn + rng.randint(0, 1)}", turn
    if sort < 0.27:
        return f'cast({name}) and cast("{rng.choice(spells).name}")', rng.randint(3, 5)
    return f"cast({name})", min(6, max(2, cost + rng.choice((-1, 0, 0, 0, 0, 1))))


def question(sort, deck, rng):
    if sort == "chance":
        goal, turns = chance_goal(deck, rng)
        return parse(goal), turns
    if sort == "kill":
        return deck.rules.life, rng.choice((6, 8, 8))
    if rng.random() < 0.2:
        return parse("E(tempo(~land))"), rng.randint(5, 8)
    turns = usual_pace(deck) + rng.choice((-1, 0, 0, 0, 0, 1, 2))
    return development(turn_weights(turns, turns)), turns


class Shared:
    """The shared parameters, each in a row, and the scale of the steps that learning has taken in each."""

    def __init__(self, weights):
        self.row = {name: at for at, name in enumerate(weights.parameters)}
        self.parameter, self.scale = np.zeros((MAX_FEATURES, HIDDEN), np.float32), np.zeros(MAX_FEATURES)
        self.parameter[: len(self.row)] = np.reshape([*weights.parameters.values()], (-1, HIDDEN))
        self.output, self.output_scale = weights.output.copy(), np.zeros(OUTPUT_ROWS)

    def weights(self):
        return Weights({name: self.parameter[at] for name, at in self.row.items()}, self.output)


class Player:
    def __init__(self, sort, deck, rng, shared):
        on = rng.choice(("play", "draw"))
        setting = Setting(deck, *question(sort, deck, rng), on, {})
        self.simulator = simulator = Simulator(setting, rng.choice((0, 3)), weights=untrained())
        power = setting.kinds_among(setting.power)
        self.version = simulator.version(
            deck, Dealer(setting.copies, deck.rules, on, power, frozenset(), False, None, 0)
        )
        names = {at: name for at, name in enumerate(simulator.parameter_names) if not name.startswith(OWN)}
        for at, name in names.items():
            if name not in shared.row:
                shared.row[name] = len(shared.row)
                shared.parameter[shared.row[name]] = simulator.agent.parameter[at]
        self.shared, self.own_rows, self.rows = (
            shared,
            np.array([*names]),
            np.array([*map(shared.row.get, names.values())]),
        )
        self.outputs = min(OUTPUT_ROWS, setting.turns + 1)
        self.take(simulator.agent)
        learning.begin(simulator, self.version)
        self.practice = learning.Practice(simulator, [self.version], rng.getrandbits(60), GAMES, 1)

    def take(self, agent):
        shared, outputs = self.shared, self.outputs
        agent.parameter[self.own_rows], agent.output[:outputs] = shared.parameter[self.rows], shared.output[:outputs]
        agent.parameter_scale[self.own_rows], agent.output_scale[:outputs] = (
            shared.scale[self.rows],
            shared.output_scale[:outputs],
        )

    def round(self, rate):
        shared, outputs, pupil = self.shared, self.outputs, self.practice.pupil
        self.take(pupil)
        self.simulator.teach(pupil, self.version)
        self.practice.catch_up()
        if self.practice.games % (4 * GAMES) == 0:
            learning.value_deals(self.simulator, self.version, self.practice.seed, 100)
        self.practice.round(rate, learning.NOISE / 2)
        shared.parameter[self.rows], shared.output[:outputs] = pupil.parameter[self.own_rows], pupil.output[:outputs]
        shared.scale[self.rows], shared.output_scale[:outputs] = (
            pupil.parameter_scale[self.own_rows],
            pupil.output_scale[:outputs],
        )


def new_player(sort, decks, rng, shared):
    while True:
        try:
            return Player(sort, rng.choice(decks), rng, shared)
        except OddsmithError as error:
            print(f"a question was left out: {error.cause}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sort", choices=ROUNDS)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--cards", type=Path, action="append", default=[])
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--resume", action="store_true", help="go on from the weights that there are")
    parser.add_argument("--into", type=Path, default=WEIGHTS_FOLDER, help="the folder to write to")
    options = parser.parse_args()
    decks, rng = [read_list(path, cards=options.cards).deck() for path in options.lists], random.Random(options.rounds)
    shared = Shared(shipped(options.sort) if options.resume else untrained())
    players = [new_player(options.sort, decks, rng, shared) for _ in range(PLAYERS)]
    for done in range(options.rounds):
        at = rng.randrange(PLAYERS)
        players[at].round(RATE * (1 - done / options.rounds))
        if players[at].practice.games >= ROUNDS[options.sort] * GAMES:
            players[at] = new_player(options.sort, decks, rng, shared)
    weights = shared.weights()
    names = sorted(weights.parameters)
    np.savez_compressed(
        options.into / f"{options.sort}.npz",
        names=np.frombuffer("\n".join(names).encode(), np.uint8),
        parameters=np.array([weights.parameters[name] for name in names], np.float16),
        output=weights.output,
    )


if __name__ == "__main__":
    main()
