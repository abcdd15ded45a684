"""The simulated player: close to best play, never past it, and blind to the order of the deck."""

from pathlib import Path

import numpy as np
import pytest
from random_abilities import creature, land, tapping
from random_goldfish import Problem, casting_problem

from oddsmith import goldfish
from oddsmith.decks.goldfish import match as matches
from oddsmith.decks.goldfish.player import games, learning, skill_cache
from oddsmith.decks.goldfish.player.agent import Trace
from oddsmith.decks.goldfish.question import Case, Question
from oddsmith.decks.goldfish.rules.state import CHANCE
from oddsmith.decks.goldfish.samples import Sample
from oddsmith.decks.goldfish.simulated import Line, skill_for, version_of
from oddsmith.decks.lists.list_reader import read_list
from oddsmith.language.parser import parse
from oddsmith.progress import listening
from oddsmith.support.records import blanks

CARDS = Path(__file__).parents[3] / "examples" / "cards"
AGGRO = {"cards": CARDS / "aggro.toml", "game": "eternal"}
FACTIONS = {"cards": CARDS / "factions.toml", "game": "eternal", "turn": 3}
SPLASH = "4 Assassin; 8 Shadow; 13 Justice; 4 Crest; 4 Seek"
RAMP = "20 Forest; 6 Elf cost=G attack=1 adds=G; 4 Stone cost=2 adds=C; 8 Wurm cost=3GG"


@pytest.mark.parametrize(
    ("deck", "goal", "options"),
    [
        ("25 Sigil; 16 Recruit; 16 Raider; 12 Captain; 6 Champion", None, AGGRO),
        (SPLASH, "cast(Assassin)", FACTIONS),
        (SPLASH, "cast(Assassin)", {**FACTIONS, "mulligans": 2}),
        (RAMP, "cast(Wurm)", {"game": "magic", "turn": 4, "mulligans": 2}),
        (
            '14 Island; 4 Storm cost=U effect="draw 3; top 2"; 4 Boss cost=1UU',
            "cast(Boss)",
            {"game": "magic", "turn": 4},
        ),
        (RAMP, "E(tempo(Wurm))", {"game": "magic", "turn": 5}),
    ],
)
def test_the_player_is_within_a_point_of_best_play_and_foresight_is_beyond_it(deck, goal, options):
    best, table = goldfish(deck, goal, **options).rows[0], goldfish(deck, goal, simulate=40_000, **options)
    played, point = table.rows[0], 0.01 if best.percent else 0.01 * best.value
    assert (best.method, played.method, played.games) == ("bounded", "simulated", 40_000)
    assert played.low <= best.value <= played.high + point if goal else played.low - point <= best.value <= played.high
    for seer in (row for row in table.rows if row.measure == "foresight" and "mulligans" not in options):
        assert best.value <= seer.high if goal else best.value >= seer.low


@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_the_player_makes_the_same_moves_however_the_unseen_cards_lie(seed):
    """From one hand, games are played under many shuffles. Those that have shown the same cards must go on alike."""
    match = casting_problem(seed)._replace(turns=3).match()
    simulator, version = match.simulator, version_of(match, Line(0))
    skill_for(match)
    dealt = simulator.play(version, games.Job(seed, task=games.DEALS), 1)[0, games.DEALT :][: version.deal.cards[0]]
    start = match.setting.dealt(np.bincount(dealt.astype(int), minlength=len(match.setting.copies)).tolist())
    moves, repeats = {}, 0
    for game in range(60):
        log, seen = simulator.logged(simulator.resumed(version, start), games.Job(7, game))[1], ()
        for entry in log[:-1]:
            move = int(entry.move.piece) if entry.state.next == CHANCE else entry.move.item()
            if entry.state.next != CHANCE:
                repeats += seen in moves
                assert moves.setdefault(seen, move) == move
            seen += (move,)
    assert repeats > 50


@pytest.mark.parametrize("seed", range(6))
def test_luck_has_a_mean_of_nothing_and_narrows_the_interval(seed):
    match = casting_problem(seed)._replace(turns=3, mulligans=seed % 2).match()
    skill_for(match)
    values, luck = match.simulator.values(version_of(match, Line(0)), seed, range(8_000))
    assert abs(luck.mean()) <= 3.5 * luck.std() / len(luck) ** 0.5 + 1e-6
    if 0.05 < values.mean() < 0.95:
        assert Sample.of(values, luck).variance < 0.8 * values.var()


def test_the_interval_with_luck_holds_the_truth_99_times_in_100():
    random, misses = np.random.default_rng(0), 0
    for _ in range(1_000):
        chances = random.uniform(0.1, 0.5, 1_000)
        sample = Sample.of((random.random(1_000) < chances) * 1.0, 2 * (chances - 0.3))
        misses += abs(sample.mean - 0.3) > sample.margin
    assert misses <= 18  # which 10 expected misses pass in under one run in 100


def test_what_was_learnt_is_kept_and_gives_the_same_answer(tmp_path, monkeypatch):
    def answer():
        matches._recent.clear()
        return goldfish(RAMP, "cast(Wurm)", game="magic", turn=4, mulligans=2, simulate=1_000).rows

    monkeypatch.setattr(skill_cache, "folder", lambda: tmp_path)
    first = answer()
    [kept] = tmp_path.iterdir()
    with monkeypatch.context() as patch:
        patch.setattr(learning, "Practice", None)
        assert answer() == first
    kept.write_bytes(b"damaged")
    assert answer() == first


@pytest.mark.parametrize("field", ["output", "gain", "parameter"])
def test_a_skill_is_not_shared_with_a_player_who_starts_otherwise(field):
    match = matches.Match(Case(Question(parse("cast(Wurm)")), (read_list(RAMP, game="magic").deck(),), {}, 4))
    before = skill_cache._digest(match.simulator, [], None)
    match.simulator.agent[field][0] += 1
    assert skill_cache._digest(match.simulator, [], None) != before


def test_any_number_of_cores_learns_and_measures_the_same_bits(tmp_path, monkeypatch):
    def answer(jobs):
        matches._recent.clear()
        monkeypatch.setattr(skill_cache, "folder", lambda: tmp_path / str(jobs))
        return goldfish(RAMP, game="magic", simulate=3_000, jobs=jobs).rows

    assert answer(1) == answer(None)


def test_a_figure_is_shown_while_a_long_learning_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(skill_cache, "folder", lambda: tmp_path)
    matches._recent.clear()
    heard = []
    with listening(None, lambda answer: heard.append((answer, any(tmp_path.iterdir())))):
        final = goldfish(RAMP, "cast(Wurm)", game="magic", turn=4, simulate=45_000).rows[0]
    first, has_learnt = heard[0]
    assert not has_learnt
    assert first.low < final.value < first.high


def test_a_line_that_looks_sure_does_not_hide_one_that_wins():
    """The Boss can be cast at once. Peek first would leave too little mana, but this player thinks that all is won."""
    cards = {"Island": {"makes": "U"}, "Peek": {"cost": "U", "effect": "draw 1"}, "Boss": {"cost": "1U"}}
    cards["Gem"] = {"cost": "0", "adds": "U"}
    hand = ("Island", "Gem", "Peek", *["Boss"] * 4)
    match = Problem("magic", cards, (*hand, *["Peek"] * 10), "cast(Boss)", 1, hand=hand).match()
    simulator, version = match.simulator, version_of(match, Line(0))
    learning.begin(simulator, version)
    agent = simulator.agent
    agent.output[:], agent.doubt, agent.hope = 0, 0.1, 0.005
    agent.output[:, -1], agent.habit = 8, -1e-5  # Each source of mana makes a line look a little worse.
    assert simulator.run(version, games.Job(0), 5).values.min() == 1


def test_the_player_leaves_an_endless_loop_though_a_land_is_still_to_be_played():
    cards = {
        "Field": land(tapping("AddMana(['W'])")),
        "Ooze": creature("Activated(Price(), [Counters(THIS, 1)])", cost="0"),
    }
    deck = ("Field",) * 10 + ("Ooze",) * 10
    match = Problem("magic", cards, deck, "E(damage)", 2, hand=("Field",) * 6 + ("Ooze",)).match()
    simulator, version = match.simulator, version_of(match, Line(0))
    learning.begin(simulator, version)
    simulator.agent.habit = 1e6  # so that it always prefers one more counter
    played = simulator.run(version, games.Job(0), 5)
    assert played.values.min() > 20
    assert played.steps < 5 * 2 * 3 * simulator.agent.nodes


def test_a_spell_that_draws_is_known_to_win_before_its_cards_are_seen():
    deck = read_list('20 Island; 40 Study cost=U effect="draw 3"', game="magic").deck()
    match = matches.Match(Case(Question(parse("cast(Study)")), (deck,), {}, 1))
    simulator, version = match.simulator, version_of(match, Line(0))
    learning.begin(simulator, version)
    traces = blanks(Trace, 20)
    simulator.traced(version, games.Job(0), traces)
    drawing = [each for trace in traces for each in trace.position[: trace.count] if each.revealed >= 0]
    assert len(drawing) > 20
    assert min(each.sight.value for each in drawing) > 0.999
