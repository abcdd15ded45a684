"""Small random decks that mix every card key and effect, and the same questions as `goldfish` takes them."""

import json
from random import Random

from plain_goldfish import Problem

from oddsmith import Table, goldfish

CONDITIONS = [
    "not hand({set})", "hand({set})", "hand({set}) == 1", "not board({set})", "board(land) >= 2", "board(land) > 1",
    "board({set}) < 2", "cast({set})", "damage >= 2", "mana >= 1", "mana < 1", "turn >= 3", "hand({set}) and mana < 2",
]  # fmt: skip
GOALS = [
    "cast({name})", "cast({name})", "cast({name}) >= 2", "cast({name}) and cast({set})", "board({set}) >= 3",
    "hand({set}) >= 4", "hand({name}) and cast({set})", "mana >= 2", "mana >= 3", "damage >= 4", "damage == 3",
    "cast({name}) and not cast({set})", "not hand({set})", "mana == 0 and board(land) >= 3", "mana and cast({name})",
    "cast({set}) + hand({name}) >= 4", "cast({name}) >= 2 or damage >= 5", "cast(~land) >= 3",
]  # fmt: skip
EFFECTS = [
    "draw 1", "draw 2", "damage 1", "damage 3", "scry 1", "scry 2", "search {set}", "discard 1", "bottom 1",
    "draw 2; discard 1", "draw 2; bottom 1", "scry 1; draw 1", "scry 2; search {set}", "bottom 1; search {set}",
    "discard 2; draw 1", "search {set}; scry 1", "damage 2; draw 1",
]  # fmt: skip
COSTS = {
    "eternal": ["0", "1", "1", "2", "1F", "1J", "2FJ", "2FF", "3J", "1FFJ"],
    "magic": ["0", "1", "W", "U", "1W", "WU", "UU", "1WU", "{W/U}", "{2/W}", "{W/B}{U}"],
}
MAKES = {"eternal": ["F", "J", "FJ", "FF"], "magic": ["W", "U", "WU", "UB"]}
JOINS = {
    "{} and {}": lambda a, b: a and b,
    "{} or {}": lambda a, b: a or b,
    "{} and not {}": lambda a, b: a and not b,
}


def random_problem(seed: int) -> Problem:
    random = Random(seed)
    game, turns = random.choice(["eternal", "magic"]), random.choice([2, 3, 3, 4, 4])
    lands, spells = ["La", "Lb", "Lc"][: random.randint(1, 3)], ["Sa", "Sb", "Sc"][: random.randint(1, 3)]
    names = [*lands, *spells, "Sd"]
    busy = random.choice([0.15, 0.4, 0.7])

    def filled(texts: list[str]) -> str:
        sets = [*names, "land", "red", "~land", f"{random.choice(names)} | red"]
        return random.choice(texts).format(name=random.choice(spells), set=random.choice(sets))

    cards: dict[str, dict] = {}
    for at, name in enumerate(names):
        card = cards[name] = {"makes": random.choice(MAKES[game])} if name in lands else {}
        options = {"tapped": random.choice([True, filled(CONDITIONS)]), "choose": True} if card else {}
        if not card:
            card |= {"cost": random.choice(COSTS[game]), **random.choice([{}, {"attack": random.randint(1, 3)}])}
        card |= {key: value for key, value in options.items() if random.random() < busy}
        if random.random() < busy * (0.5 if name in lands else 1.4):
            card["effect"] = filled(EFFECTS)
        if random.random() < busy / 3 and names[at + 1 :]:
            card["becomes"] = {"card": random.choice(names[at + 1 :]), "when": filled(CONDITIONS)}
    cards[random.choice(names)]["tags"] = cards[random.choice(names)]["tags"] = ["red"]
    deck = {name: random.randint(1, 4) for name in names[:-1]} | {"Sd": 0}
    cards["Filler"] = {}
    deck["Filler"] = max(random.choice([0, 0, 2, 25]), random.randint(8, 10) - sum(deck.values()))

    listed = [name for name, copies in deck.items() for _ in range(min(copies, 4))]
    hand = tuple(random.sample(listed, 7)) if len(listed) > 7 and random.random() < 0.8 else None
    mulligans = random.choice([0, 0, 0, 1, 2]) if sum(deck[name] for name in lands) in range(2, len(listed) - 5) else 0
    problem = Problem(game, cards, deck, turns, random.choice(["play", "draw"]), hand=hand, mulligans=mulligans)
    style = random.random()
    if style < 0.3:
        return problem._replace(life=random.randint(2, 7))
    if style < 0.8:
        return problem._replace(parts=((filled(GOALS), 1, turns),))
    last = [random.randint(1, turns), turns]
    parts = tuple((filled(GOALS), random.choice([1, turn]), turn) for turn in last)
    return problem._replace(parts=parts, combine=random.choice([*JOINS.values()]))


def asked(problem: Problem, **options) -> Table:
    def written(value) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {written(item)}" for key, item in value.items()) + "}"
        return json.dumps(value)

    lines = [[f"[{name}]", *(f"{k} = {written(v)}" for k, v in card.items())] for name, card in problem.cards.items()]
    goal = problem.parts[0][0] if problem.parts else None
    if len(problem.parts) == 2:
        [join] = [text for text, combine in JOINS.items() if combine is problem.combine]
        goal = join.format(*(f"(({text}) {'on' if a == b else 'by'} turn {b})" for text, a, b in problem.parts))
    return goldfish(
        "; ".join(f"{copies} {name}" for name, copies in problem.deck.items()),
        goal,
        life=problem.life,
        cards="\n".join(line for card in lines for line in card),
        game=problem.game,
        size=sum(problem.deck.values()),
        turn=problem.turns,
        on=problem.on,
        hand=problem.hand and "; ".join(problem.hand),
        mulligans=problem.mulligans,
        **options,
    )
