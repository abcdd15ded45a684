"""A quick guess at how a game stands with its target, the dearest card that the goal asks for.

It plays the turns that are left by rule of thumb, with the known cards alone: a land, then ramp, then whatever shows
new cards. On the last turn it keeps back the target's cost. What comes out is what a player asks: what is still
lacking, and how many cards will I see? It decides nothing. The network learns what each answer is worth.
"""

from collections.abc import MutableSequence, Sequence
from typing import Annotated

from oddsmith.decks.goldfish.player.agent import Agent, Aid
from oddsmith.decks.goldfish.player.outlook import Outlook, weigh
from oddsmith.decks.goldfish.player.supply import ANY_MANA, pays, served, total, unmet
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.plays import mana_needed
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import MAX_PIECES, NONE, UNSTARTED, State
from oddsmith.support.kernels import inlined
from oddsmith.support.records import Short, bit_count, layout, scratch

AT_HAND, NEVER = -1, 1_000  # as a card's depth; otherwise that is its place among the known top cards

_MOST = 16  # lands, and aids
_MOST_X = 12


class _Land:
    now: int  # its supply on the turn that it is played
    later: int
    shows: Short
    depth: Short


class _HeldAid:
    row: Short  # of the agent's aids
    depth: Short
    waits: Short  # 1 if it cannot be used before the next turn


class Means:
    """What the player has toward the target. `encoding` fills it in."""

    lasting: int  # the supply of the board on each later turn
    open: int  # and now
    target: int  # its piece, or NONE
    target_depth: int
    barred: int  # 1 if it could not be cast now with any mana. `forecast` finds this.
    shuffles: int  # cards that can shuffle the library
    shuffles_now: int  # 1 if one of them can on this turn
    lands: int
    land: Annotated[Sequence[_Land], _MOST]
    aids: int
    aid: Annotated[MutableSequence[_HeldAid], _MOST]  # in the order in which they are used
    outlook: Annotated[Sequence[Outlook], 2]  # with the known top cards, and with them shuffled away


class _Progress:
    """How far the forecast's game has come."""

    cost: int  # of the target
    last: int  # 1 on the last turn
    supply: int  # of this turn
    saved: int  # for the last turn
    spent: int
    lasting: int
    drops: int
    played: int  # the lands that are gone, as bits
    used: int  # the same for the aids
    returning: int  # the aids that can be used on the next turn, even if they have been on this one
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
    means.target, means.target_depth = NONE, NEVER


@inlined
def add_land(means: Means, now: int, later: int, shows: int, depth: int) -> None:
    means.lands = min(means.lands + 1, _MOST)
    land = means.land[means.lands - 1]
    land.now, land.later, land.shows, land.depth = now, later, shows, depth


@inlined
def add_aid(agent: Agent, means: Means, row: int, depth: int, waits: bool) -> None:
    at = min(means.aids, _MOST - 1)
    means.aids = at + 1
    while at and agent.aid[means.aid[at - 1].row].rank > agent.aid[row].rank:
        means.aid[at] = means.aid[at - 1]
        at -= 1
    means.aid[at].row, means.aid[at].depth, means.aid[at].waits = row, depth, waits


@inlined
def forecast(rules: Rulebook, agent: Agent, state: State, means: Means) -> Outlook:
    """The better outlook, if the known top cards can be shuffled away."""
    best, chance, lands, cost = 0, -1.0, means.lands, _target_cost(rules, agent, state, means)
    for shuffled in range(1 + (state.tops > 0 and means.shuffles > 0)):
        outlook, means.lands = means.outlook[shuffled], lands
        outlook.cost = cost
        _play_out(rules, agent, state, means, outlook, 1 - means.shuffles_now if shuffled else NEVER)
        weigh(rules, agent, state, outlook)
        if outlook.target_chance * outlook.mana_chance > chance:
            best, chance = shuffled, outlook.target_chance * outlook.mana_chance
    return means.outlook[best]


@inlined
def _target_cost(rules: Rulebook, agent: Agent, state: State, means: Means) -> int:
    """That of the cheapest way that is open now, or else of the plainest."""
    index, cost, means.barred = means.target, agent.way[0].cost, 1
    if index == NONE:
        if state.pieces == MAX_PIECES:
            return cost
        index = state.pieces  # A copy in the first free place stands in for it.
        state.piece[index] = rules.fresh[agent.target_kind]
    for at in range(agent.ways):
        way = agent.way[at]
        mana = min(mana_needed(rules, state, index, way.ability), total(way.cost))
        if mana != NONE and (means.barred or mana < total(cost)):
            cost, means.barred = way.cost - total(way.cost) + mana, 0
    return cost


@inlined
def _play_out(rules: Rulebook, agent: Agent, state: State, means: Means, outlook: Outlook, shuffle_turn: int) -> None:
    """The known top cards are shuffled away after the draw of `shuffle_turn`, which counts from this turn as 0."""
    game, left = scratch(_PROGRESS), rules.turns - state.turn
    game.cost, game.last = outlook.cost, left == 0
    _begin(rules, agent, state, means, game)
    outlook.misses = outlook.idle = seen = 0
    for turn in range(left + 1):
        if turn:
            _next_turn(agent, means, game, turn == left)
        if turn == shuffle_turn:
            game.known, game.shuffles = min(game.known, game.reached), game.shuffles - 1
        while True:
            if game.blocked and game.shuffles and (turn or means.shuffles_now):
                game.blocked, game.shuffles = 0, game.shuffles - 1
            spare_lands = means.lands - bit_count(game.played) - game.drops - (left - turn)
            if game.drops and _play_land(agent, means, game, spare_lands):
                continue
            if not _use_aid(agent, means, game, spare_lands, outlook.misses):
                break
        seen = max(0, game.reached - game.known)
        if not turn:
            outlook.seen_now = seen
        if seen:
            outlook.idle += max(0, total(game.supply) + outlook.misses - total(game.spent + game.cost * game.last))
        outlook.seen_by_miss[outlook.misses] = max(0, seen - game.no_lands)
        outlook.misses += game.drops > 0
    outlook.seen_by_miss[outlook.misses], outlook.seen = max(0, seen - game.no_lands), max(0, seen - game.no_target)
    outlook.holds, outlook.supply, outlook.need = _holds(means, game), game.supply, game.cost + game.spent
    outlook.unseen = 0
    for at in range(means.aids):
        aid = agent.aid[means.aid[at].row]
        if aid.shows and _has_aid(means, game, at) and pays(game.supply, game.spent + aid.cost):
            game.spent += aid.cost
            outlook.unseen += aid.shows


@inlined
def _begin(rules: Rulebook, agent: Agent, state: State, means: Means, game: _Progress) -> None:
    """Start from the state, and finish the abilities in progress."""
    game.supply, game.lasting, game.drops = means.open, means.lasting, max(0, state.drops)
    game.known, game.shuffles = state.tops, means.shuffles
    game.spent = game.played = game.used = game.reached = game.blocked = 0
    game.no_target = game.no_lands = game.tutored = game.saved = game.returning = 0
    for at in range(means.aids):
        game.used |= means.aid[at].waits << at
        game.returning |= (means.aid[at].waits | agent.aid[means.aid[at].row].again) << at
    for at in range(state.depth):
        frame = state.frame[at]
        aid, action = agent.pending[frame.step], rules.step[frame.step].action
        begun = (action == book.DRAW or action == book.LOOK) and frame.left != UNSTARTED
        x = min(max(0, frame.x), _MOST_X)
        shows = frame.left + aid.shows_next if begun else aid.shows + x * aid.shows_by_x
        _gain(means, game, aid, shows, aid.now + x * aid.now_by_x)


@inlined
def _next_turn(agent: Agent, means: Means, game: _Progress, last: bool) -> None:
    game.supply, game.spent, game.drops, game.last = game.lasting + game.saved * last, 0, 1, last
    game.used &= ~game.returning
    for at in range(means.aids if game.returning else 0):
        game.returning &= ~((1 - agent.aid[means.aid[at].row].again) << at)
    _see(game, 1)


@inlined
def _see(game: _Progress, cards: int) -> None:
    game.reached, game.blocked = game.reached + max(0, cards - game.blocked), max(0, game.blocked - cards)


@inlined
def _holds(means: Means, game: _Progress) -> bool:
    return game.tutored != 0 or means.target_depth < min(game.known, game.reached)


@inlined
def _has_aid(means: Means, game: _Progress, at: int) -> bool:
    return not game.used >> at & 1 and means.aid[at].depth < min(game.known, game.reached)


@inlined
def _gain(means: Means, game: _Progress, aid: Aid, shows: int, supply: int) -> None:
    if aid.tutors and not _holds(means, game):
        game.tutored = 1
    elif aid.land:
        add_land(means, aid.land, aid.land, 0, AT_HAND)
    _see(game, shows)
    if aid.keeps and not game.last:
        game.saved += supply
    else:
        game.supply += supply
    game.lasting, game.blocked = game.lasting + aid.later, game.blocked + aid.returns
    game.no_target += shows * (1 - aid.takes_target)
    game.no_lands += shows * (1 - aid.takes_lands)


@inlined
def _play_land(agent: Agent, means: Means, game: _Progress, spare_lands: int) -> bool:
    """Play the land that does most for the target. If all will be played, the tapped ones go first, then the aids'."""
    lacking, wanted, best, chosen = unmet(game.lasting, game.cost), 0, 0, -1
    last = game.last
    for at in range(means.aids):
        wanted |= served(agent.aid[means.aid[at].row].cost) * _has_aid(means, game, at)
    wanted &= ~served(game.lasting)
    for at in range(means.lands):
        land = means.land[at]
        if land.depth < min(game.known, game.reached) and not game.played >> at & 1:
            supply, tapped = land.now if last else land.later, not (last or land.now)
            worth = 2 * total(supply) + bit_count(served(supply) & wanted)
            worth += 3 * bit_count(served(supply) & lacking) + tapped if last or spare_lands > 0 else 20 * tapped
            if worth > best:
                best, chosen = worth, at
    if chosen < 0:
        return False
    land = means.land[chosen]
    game.supply, game.lasting = game.supply + land.now, game.lasting + land.later
    game.played, game.drops = game.played | 1 << chosen, game.drops - 1
    _see(game, land.shows)
    return True


@inlined
def _use_aid(agent: Agent, means: Means, game: _Progress, spare_lands: int, misses: int) -> bool:
    """Use the first aid that helps. The land drops that were missed are taken to be made after all."""
    for at in range(means.aids):
        aid = agent.aid[means.aid[at].row]
        if not _has_aid(means, game, at) or not pays(game.supply + ANY_MANA * misses, game.spent + aid.cost):
            continue
        if game.last:
            need = game.spent + game.cost
            to_spare = total(need + aid.cost) <= total(game.supply) or not aid.cost
            harmless = to_spare and unmet(game.supply, need + aid.cost) == unmet(game.supply, need)
            helps = (aid.now != 0 and total(aid.now) >= total(aid.cost)) or (aid.shows > 0 and harmless)
        else:
            helps = aid.later != 0 or aid.shows > 0 or aid.keeps != 0 or (aid.land != 0 and spare_lands < 0)
        if helps or (aid.tutors and not _holds(means, game)):
            game.used, game.spent = game.used | 1 << at, game.spent + aid.cost
            _gain(means, game, aid, aid.shows, aid.now)
            return True
    return False
