"""What a slow player gains who looks past each scry, tutor and cantrip.

usage: python benchmarks/rollouts.py LIST... --cards FILE [--games N]

The goal is the list's most played spell of 3 to 5 mana that is no instant, on curve.

Wherever a move leads to an unseen card, or chooses among cards within an ability, the slow player plays each move out
many times. It leaves the simulated player's move only for one that did clearly better. The gain of each such change is
then measured on fresh games, so that lucky rollouts do not count. The sum of those gains over a game has the mean of
the slow player's lead (Kakade and Langford, 2002), and varies far less than the results of two players would.

The rollouts are played by the quick player, who does not look ahead, so the lead is over that one. The gap is what is
left of it after the gain of looking ahead, which is measured on games that both players are dealt.
"""

import argparse
import math
import random
from pathlib import Path
from statistics import fmean, stdev

from measure import print_table

from oddsmith.decks.counting.opening_hands import Dealer
from oddsmith.decks.goldfish.player.games import Job
from oddsmith.decks.goldfish.player.learning import Budget, taught
from oddsmith.decks.goldfish.player.simulator import Simulator
from oddsmith.decks.goldfish.rules.state import CHANCE, PLAYER
from oddsmith.decks.goldfish.setting.setting import Setting
from oddsmith.decks.lists.list_reader import read_list
from oddsmith.language.parser import parse
from oddsmith.support.confidence import Z_99

FIRST_LOOK, SECOND_LOOK, FRESH = 24, 200, 400  # rollouts: of every move, of the two best rivals, and to measure a gain
PAIRED = 20_000  # games, which measure the gain of looking ahead


class SlowPlayer:
    def __init__(self, deck, goal, turn):
        setting = Setting(deck, parse(goal), turn, "play", {})
        dealer = Dealer(setting.copies, deck.rules, "play", frozenset(), frozenset(), False, None, 0)
        self.simulator, self.rng = Simulator(setting, 0), random.Random(0)
        self.version = self.simulator.version(deck, dealer)
        taught(self.simulator, [self.version], Budget())

    def rollouts(self, states, count):
        """For each state, the values of games that go on from it, less their luck. All states get the same shuffles."""
        seed, simulator = self.rng.getrandbits(60), self.simulator
        games = [simulator.values(simulator.resumed(self.version, state), seed, range(count)) for state in states]
        return [values - luck for values, luck in games]

    def better_state(self, state, usual):
        """Where a clearly better move leads than the one to the `usual` state, if there is one."""
        moves = self.simulator.stepped(self.version, state, None)[1]
        states = [self.simulator.stepped(self.version, state, move)[0] for move in moves]
        if len(states) < 2 or (state.depth <= 1 and all(each.next != CHANCE for each in states)):
            return None
        own, *first = self.rollouts([usual, *states], FIRST_LOOK)
        ranked = sorted(zip(first, states, strict=True), key=lambda pair: -pair[0].mean())
        rivals = [each for values, each in ranked if abs(values - own).max() > 0.01][:2]
        if not rivals:
            return None
        own, *second = self.rollouts([usual, *rivals], SECOND_LOOK)
        leads, best = max(zip(second - own, rivals, strict=True), key=lambda pair: pair[0].mean())
        return best if leads.mean() > 0.001 + leads.std() / math.sqrt(SECOND_LOOK) else None

    def gain(self):
        """The sum of the gains of its changes in one game."""
        total, version = 0.0, self.version
        while True:
            for entry in self.simulator.logged(version, Job(self.rng.getrandbits(60)))[1]:
                if entry.state.next != PLAYER:
                    continue
                usual = self.simulator.stepped(self.version, entry.state, entry.move)[0]
                better = self.better_state(entry.state, usual)
                if better is not None:
                    before, after = self.rollouts([usual, better], FRESH)
                    total += after.mean() - before.mean()
                    version = self.simulator.resumed(self.version, better)
                    break
            else:
                return total


def with_margin(gains):
    return fmean(gains), Z_99 * stdev(gains) / math.sqrt(len(gains))


def row(path, cards, games):
    deck = read_list(path, cards=cards).deck()
    spells = [entry for entry in deck.entries if entry.card.cost and "instant" not in entry.card.tags]
    spells = [entry for entry in spells if 3 <= entry.card.cost.total <= 5]
    card = max(spells, key=lambda entry: entry.copies).card
    player = SlowPlayer(deck, f'cast("{card.name}")', card.cost.total)
    values, luck = player.simulator.values(player.version, 0, range(PAIRED))
    played = player.simulator.measured(player.version, 0, range(PAIRED))
    ahead = with_margin((played.values - played.luck - (values - luck)).tolist())
    slow = with_margin([player.gain() for _ in range(games)])
    gap = slow[0] - ahead[0], math.hypot(slow[1], ahead[1])
    points = (f"{100 * mean:.2f} ± {100 * margin:.2f}" for mean, margin in (ahead, slow, gap))
    return path.stem, card.name, f"{(played.values - played.luck).mean():.1%}", *points


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--cards", type=Path, action="append", default=[])
    parser.add_argument("--games", type=int, default=100)
    options = parser.parse_args()
    rows = (row(path, options.cards, options.games) for path in options.lists)
    print_table(["list", "spell", "the player", "gain of looking ahead", "gain of rollouts", "gap, points"], rows)


if __name__ == "__main__":
    main()
