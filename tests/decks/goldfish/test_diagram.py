"""The diagram search against the search of the whole rules, on random decks of plain cards."""

from random import Random

import pytest
from random_goldfish import Problem

from oddsmith.decks.goldfish.exact import diagram

EFFECTS = ["", "", "draw 1", "draw 2; discard 1", "scry 2; draw 1", "draw 2; bottom 1", "search land", "search Boss"]
TAPPED = [False, False, True, "not hand(Basic)", "board(land) >= 2", "turn <= 2"]
GOALS = [
    *(4, 7, "cast(Boss)", "cast(Boss)", "cast(Boss) and cast(A)", "hand(Boss)", "board(land) >= 3", "mana >= 3"),
    *("board(A | B) >= 2", "cast(A | B) >= 2 and hand(land)", "(mana >= 2 on turn 2) and (cast(Boss) by turn 3)"),
    *("cast(Boss) and not hand(A)", "not (cast(A) by turn 2) and damage >= 3", "hand(land) == 2 on turn 3"),
]


def plain_problem(seed):
    random = Random(seed)
    game = random.choice(["magic", "eternal"])
    first, second = "RG" if game == "magic" else "FT"

    def spell(*costs):
        unit = {"attack": random.randint(0, 3)} if random.random() < 0.5 else {}
        return {"cost": random.choice(costs), "effect": random.choice([*EFFECTS, "damage 2", "discard 1"]), **unit}

    cards = {
        "Basic": {"makes": first},
        "Dual": {"makes": first + second, "tapped": random.choice(TAPPED), "choose": random.random() < 0.3},
        "Odd": {"makes": random.choice([second, "C"]), "effect": random.choice(["", "", "scry 1", "damage 1"])},
        "A": spell("0", "1", f"1{first}"),
        "B": spell("1", f"1{second}", "9"),
        "Boss": spell(f"2{first}", f"1{first}{second}", f"1{second}{second}"),
        "Filler": {"cost": "9"},
    }
    if random.random() < 0.25:
        cards["Odd"]["becomes"] = {"card": "A", "when": "board(land) >= 2"}
    deck = tuple(name for name in cards for _ in range(random.randint(1, random.choice([2, 5]))))
    deck += ("Basic", "Dual", *["Filler"] * 14)  # the whole rules give up if the bottom of the deck is reached
    goal, on, mulligans = random.choice(GOALS), random.choice(["play", "draw"]), int(random.random() < 0.03)
    hand = tuple(random.sample(deck[:-12], 7)) if random.random() < 0.95 else ()
    return Problem(game, cards, deck, goal, 3, on, hand, mulligans=mulligans)


TOO_LARGE = {12, 16, 28, 44, 58}  # seeds that the search of the whole rules cannot finish quickly
PROBLEMS = [plain_problem(seed) for seed in range(60) if seed not in TOO_LARGE]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_both_searches_give_one_value(problem):
    answer = problem.asked().rows[0]
    assert answer.method == "bounded"
    assert answer.value == pytest.approx(problem.searched(), abs=1e-10)


def test_most_of_the_decks_take_the_diagram():
    assert sum(diagram.supports(problem.match().setting) for problem in PROBLEMS) > 0.7 * len(PROBLEMS)
