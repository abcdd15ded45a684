"""A quick guess at how a game stands with its target, the dearest card that the goal asks for.

It plays the turns that are left by rule of thumb, with the known cards alone: a land, then ramp, then whatever shows
new cards. On the last turn it keeps back the target's cost. What comes out is what a player asks: what is still
lacking, and how many cards will I see? It decides nothing. The network learns what each answer is worth.
"""

from collections.abc import Sequence
from typing import Annotated

from oddsmith.decks.goldfish.player.agent import Agent, Aid
from oddsmith.decks.goldfish.player.outlook import Outlook, weigh
from oddsmith.decks.goldfish.player.supply import ANY_MANA, pays, served, total, unmet
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import UNSTARTED, State
from oddsmith.support.kernels import inlined
from oddsmith.support.records import Ints, Shorts, bit_count, layout, scratch

AT_HAND, NEVER = -1, 1_000  # as a card's depth; otherwise that is its place among the known top cards

_MOST = 16  # lands, and aids


class Means:
    """What the player has toward the target. `encoding` fills it in."""

    lasting: int  # the supply of the board on each later turn
    open: int  # and now
    target_depth: int
    shuffles: int  # cards that can shuffle the library
    shuffles_now: int  # 1 if one of them can on this turn
    lands: int
    land_now: Annotated[Ints, _MOST]  # the supply on the turn that it is played
    land_later: Annotated[Ints, _MOST]
    land_shows: Annotated[Shorts, _MOST]
    land_depth: Annotated[Shorts, _MOST]
    aids: int
    aid: Annotated[Shorts, _MOST]  # rows of the agent's aids, in the order in which they are used
    aid_depth: Annotated[Shorts, _MOST]
    outlook: Annotated[Sequence[Outlook], 2]  # with the known top cards, and with them shuffled away


class _Progress:
    """How far the forecast's game has come."""

    supply: int  # of this turn
    spent: int
    lasting: int
    drops: int
    played: int  # the lands that are gone, as bits
    used: int  # the same for the aids
    known: int  # top cards
    reached: int  # how many cards deep into the library the player has seen
    blocked: int  # cards that were put back, and lie on top of the unseen ones
    shuffles: int
    no_target: int  # cards that were seen by an ability which cannot take the target
    no_lands: int  # the same for lands
    tutored: int  # 1 once a search has found the target


MEANS, _PROGRESS = layout(Means), layout(_Progress)


@inlined
def clear(means: Means) -> None:
    means.lasting = means.open = means.shuffles = means.shuffles_now = means.lands = means.aids = 0
    means.target_depth = NEVER


@inlined
def add_land(means: Means, now: int, later: int, shows: int, depth: int) -> None:
    at = min(means.lands, _MOST - 1)
    means.land_now[at], means.land_later[at], means.land_shows[at] = now, later, shows
    means.land_depth[at], means.lands = depth, at + 1


@inlined
def add_aid(agent: Agent, means: Means, aid: int, depth: int) -> None:
    at = min(means.aids, _MOST - 1)
    means.aids = at + 1
    while at and agent.aid[means.aid[at - 1]].rank > agent.aid[aid].rank:
        means.aid[at], means.aid_depth[at] = means.aid[at - 1], means.aid_depth[at - 1]
        at -= 1
    means.aid[at], means.aid_depth[at] = aid, depth


@inlined
def forecast(rules: Rulebook, agent: Agent, state: State, means: Means) -> Outlook:
    """The better outlook, if the known top cards can be shuffled away."""
    best, chance, lands = 0, -1.0, means.lands
    for shuffled in range(1 + (state.tops > 0 and means.shuffles > 0)):
        outlook, means.lands = means.outlook[shuffled], lands
        _play_out(rules, agent, state, means, outlook, 1 - means.shuffles_now if shuffled else NEVER)
        weigh(rules, agent, state, outlook)
        if outlook.target_chance * outlook.mana_chance > chance:
            best, chance = shuffled, outlook.target_chance * outlook.mana_chance
    return means.outlook[best]


@inlined
def _play_out(rules: Rulebook, agent: Agent, state: State, means: Means, outlook: Outlook, shuffle_turn: int) -> None:
    """The known top cards are shuffled away after the draw of `shuffle_turn`, which counts from this turn as 0."""
    game, left = scratch(_PROGRESS), rules.turns - state.turn
    _begin(rules, agent, state, means, game)
    outlook.misses = outlook.idle = seen = 0
    for turn in range(left + 1):
        if turn:
            game.supply, game.spent, game.drops = game.lasting, 0, 1
            _see(game, 1)
        if turn == shuffle_turn:
            game.known, game.shuffles = min(game.known, game.reached), game.shuffles - 1
        while True:
            if game.blocked and game.shuffles and (turn or means.shuffles_now):
                game.blocked, game.shuffles = 0, game.shuffles - 1
            spare_lands = means.lands - bit_count(game.played) - game.drops - (left - turn)
            if game.drops and _play_land(agent, means, game, turn == left, spare_lands):
                continue
            if not _use_aid(agent, means, game, turn == left, spare_lands, outlook.misses):
                break
        seen = max(0, game.reached - game.known)
        if not turn:
            outlook.seen_now = seen
        if seen:
            outlook.idle += max(
                0, total(game.supply) + outlook.misses - total(game.spent + agent.target_cost * (turn == left))
            )
        outlook.seen_by_miss[outlook.misses] = max(0, seen - game.no_lands)
        outlook.misses += game.drops > 0
    outlook.seen_by_miss[outlook.misses], outlook.seen = max(0, seen - game.no_lands), max(0, seen - game.no_target)
    outlook.holds, outlook.supply, outlook.need = _holds(means, game), game.supply, agent.target_cost + game.spent
    outlook.unseen = 0
    for at in range(means.aids):
        aid = agent.aid[means.aid[at]]
        if aid.shows and _has_aid(means, game, at) and pays(game.supply, game.spent + aid.cost):
            game.spent += aid.cost
            outlook.unseen += aid.shows


@inlined
def _begin(rules: Rulebook, agent: Agent, state: State, means: Means, game: _Progress) -> None:
    """Start from the state, and finish the abilities in progress."""
    game.supply, game.lasting, game.drops = means.open, means.lasting, max(0, state.drops)
    game.known, game.shuffles = state.tops, means.shuffles
    game.spent = game.played = game.used = game.reached = game.blocked = 0
    game.no_target = game.no_lands = game.tutored = 0
    for at in range(state.depth):
        frame = state.frame[at]
        aid, action = agent.pending[frame.step], rules.step[frame.step].action
        begun = (action == book.DRAW or action == book.LOOK) and frame.left != UNSTARTED
        _gain(means, game, aid, frame.left + aid.shows_next if begun else aid.shows)


@inlined
def _see(game: _Progress, cards: int) -> None:
    game.reached, game.blocked = game.reached + max(0, cards - game.blocked), max(0, game.blocked - cards)


@inlined
def _holds(means: Means, game: _Progress) -> bool:
    return game.tutored != 0 or means.target_depth < min(game.known, game.reached)


@inlined
def _has_aid(means: Means, game: _Progress, at: int) -> bool:
    return not game.used >> at & 1 and bool(means.aid_depth[at] < min(game.known, game.reached))


@inlined
def _gain(means: Means, game: _Progress, aid: Aid, shows: int) -> None:
    if aid.tutors and not _holds(means, game):
        game.tutored = 1
    elif aid.land:
        add_land(means, aid.land, aid.land, 0, AT_HAND)
    _see(game, shows)
    game.supply, game.lasting, game.blocked = (
        game.supply + aid.now,
        game.lasting + aid.later,
        game.blocked + aid.returns,
    )
    game.no_target += shows * (1 - aid.takes_target)
    game.no_lands += shows * (1 - aid.takes_lands)


@inlined
def _play_land(agent: Agent, means: Means, game: _Progress, last: bool, spare_lands: int) -> bool:
    """Play the land that does most for the target. If all will be played, the tapped ones go first, then the aids'."""
    lacking, wanted, best, chosen = unmet(game.lasting, agent.target_cost), 0, 0, -1
    for at in range(means.aids):
        wanted |= served(agent.aid[means.aid[at]].cost) * _has_aid(means, game, at)
    wanted &= ~served(game.lasting)
    for at in range(means.lands):
        if means.land_depth[at] < min(game.known, game.reached) and not game.played >> at & 1:
            supply, tapped = means.land_now[at] if last else means.land_later[at], not (last or means.land_now[at])
            worth = 2 * total(supply) + bit_count(served(supply) & wanted)
            worth += 3 * bit_count(served(supply) & lacking) + tapped if last or spare_lands > 0 else 20 * tapped
            if worth > best:
                best, chosen = worth, at
    if chosen < 0:
        return False
    game.supply, game.lasting = game.supply + means.land_now[chosen], game.lasting + means.land_later[chosen]
    game.played, game.drops = game.played | 1 << chosen, game.drops - 1
    _see(game, means.land_shows[chosen])
    return True


@inlined
def _use_aid(agent: Agent, means: Means, game: _Progress, last: bool, spare_lands: int, misses: int) -> bool:
    """Use the first aid that helps. The land drops that were missed are taken to be made after all."""
    for at in range(means.aids):
        aid = agent.aid[means.aid[at]]
        if not _has_aid(means, game, at) or not pays(game.supply + ANY_MANA * misses, game.spent + aid.cost):
            continue
        if last:
            need = game.spent + agent.target_cost
            to_spare = total(need + aid.cost) <= total(game.supply) or not aid.cost
            harmless = to_spare and unmet(game.supply, need + aid.cost) == unmet(game.supply, need)
            helps = (aid.now != 0 and total(aid.now) >= total(aid.cost)) or (aid.shows > 0 and harmless)
        else:
            helps = aid.later != 0 or aid.shows > 0 or (aid.land != 0 and spare_lands < 0)
        if helps or (aid.tutors and not _holds(means, game)):
            game.used, game.spent = game.used | 1 << at, game.spent + aid.cost
            _gain(means, game, aid, aid.shows)
            return True
    return False
