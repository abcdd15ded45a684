"""A state as a short list of features, which is all that the network sees of it."""

from oddsmith.decks.goldfish.player import agent as sizes
from oddsmith.decks.goldfish.player.agent import (
    BURIED,
    COMING,
    COPIES,
    EXILED,
    FIELDED,
    FITS,
    GAPS,
    HELD,
    PLACES,
    ROLES,
    Agent,
    Desk,
    Sight,
)
from oddsmith.decks.goldfish.player.forecast import AT_HAND, MEANS, Means, add_aid, add_land, clear, forecast
from oddsmith.decks.goldfish.player.sight import add_feature, level
from oddsmith.decks.goldfish.player.supply import pays
from oddsmith.decks.goldfish.player.target_encoding import add_in_plight, read_outlook
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules import state as zones
from oddsmith.decks.goldfish.rules.counts import is_sick, measure, parts_met
from oddsmith.decks.goldfish.rules.events import running
from oddsmith.decks.goldfish.rules.mana import tap_yield
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import Piece, State
from oddsmith.decks.goldfish.rules.zones import comes_tapped
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import layout, scratch

_CARD_FEATURES = 120
_ROOM = sizes.MAX_ACTIVE - 40  # Features of which there may be any number stop here.
_MOST_SPELLS = 16
_MOST_MANA = 30
_NOWHERE = -1
_USED = zones.TAPPED | -1 << zones.FIRST_LABEL  # A label marks an ability that can be used only once.
_SURE = 1_000.0  # as log odds


class _Totals:
    """The sums of `Summary` over the board, the hand and what is untapped. Colours are counted a byte each."""

    board_colours: int
    hand_colours: int
    open_colours: int
    mana: int
    open_mana: int
    lands: int
    ready: int
    coming_lands: int  # among the known top cards that will be drawn by the last turn
    power: int
    burn: int
    worth: int
    spells: int
    prior: float


_TOTALS = layout(_Totals)


@inlined
def _fit(pips: int, board: int, hand: int) -> int:
    return 0 if pays(board, pips) else 1 if pays(board + hand, pips) else 2


@inlined
def _place(piece: Piece, zone: int, permanent: int) -> int:
    if zone == zones.BOARD or zone == zones.ASIDE or (zone == zones.STACK and permanent):
        return FIELDED
    if zone == zones.HAND or zone == zones.COMMAND or piece.marks & zones.PLAYABLE:
        return HELD
    if zone == zones.GRAVEYARD:
        return BURIED
    if zone == zones.TOP or zone == zones.SHOWN:
        return COMING
    return EXILED if zone == zones.EXILE else _NOWHERE


@part
def encode(rules: Rulebook, agent: Agent, desk: Desk, state: State, sight: Sight) -> float:
    """Write the state's features to the `sight`. Gives the part of its value that needs no network."""
    totals, means = scratch(_TOTALS), scratch(MEANS)
    clear(means)
    sight.count, sight.left, sight.supply, sight.need = 0, rules.turns - state.turn, 0, 0
    cards = _read_pieces(rules, agent, desk, state, sight, totals, means)
    for at in range(state.floating):
        amount, colours = state.pool[at].amount, state.pool[at].colours & ~book.GENERIC
        totals.open_mana += amount
        totals.open_colours += min(3, amount) * agent.colour_counts[colours]
        means.open += min(_MOST_MANA, amount) * agent.floating[colours]
    _read_mana(agent, desk, state, sight, totals)
    if agent.target >= 0:
        _read_forecast(rules, agent, desk, state, sight, means, cards)
    add_feature(sight, agent.turn_features + state.turn)
    for at in range(state.depth):
        if sight.count < _ROOM:
            frame = state.frame[at]
            add_feature(sight, agent.step_features + frame.step * COPIES + level(frame.left - 1, COPIES))
    for met in range(rules.parts):
        if state.met >> met & 1:
            add_feature(sight, agent.part_features + met)
    for at in range(min(rules.tallies, sizes.TALLIES)):
        if state.tally[at]:
            add_feature(
                sight, agent.tally_features + at * sizes.TALLY_LEVELS + level(state.tally[at] - 1, sizes.TALLY_LEVELS)
            )
    if agent.counts_life:
        add_feature(sight, agent.life_features + level(state.life // 3, sizes.LIFE_LEVELS))
        totals.prior += 0.01 * state.life
    if agent.damage_step:
        needed, power = agent.damage_step * (sizes.DAMAGE_LEVELS - 6) - state.damage, totals.power
        totals.prior += (state.damage + power * min(sight.left + 1, 3)) / agent.damage_step
        for at, rest in enumerate((needed, needed - power, needed - 2 * power, needed - power - totals.burn)):
            to_go = level(rest // agent.damage_step + 3, sizes.DAMAGE_LEVELS)
            add_feature(sight, agent.damage_features + at * sizes.DAMAGE_LEVELS + to_go)
    sight.prior = totals.prior + 0.5 * sight.left * (state.depth > 1) + 3 * (state.met != 0)
    sight.mana, sight.colours = totals.mana, totals.board_colours
    if agent.counts_casts and state.depth > 1 and _is_as_good_as_won(rules, state):
        return _SURE
    return float(sight.left + 1 if rules.life else totals.worth * agent.ahead[state.turn])


@inlined
def _is_as_good_as_won(rules: Rulebook, state: State) -> bool:
    """True if the goal will be met once the spell has resolved, whatever cards that reveals."""
    met = parts_met(rules, state)
    return bool(met != state.met and rules.decided[state.turn, met] and rules.reached[met] >= 1)


@inlined
def _read_pieces(
    rules: Rulebook, agent: Agent, desk: Desk, state: State, sight: Sight, totals: _Totals, means: Means
) -> int:
    """Gives the number of cards in `desk.counted`. One that a choice has picked counts as being where it will go."""
    frame = state.frame[running(state)]
    step = rules.step[frame.step]
    bound = step.zone if step.action == book.CHOOSE or step.action == book.SEARCH else 0
    picked = (step.flags & book.MORE != 0) << frame.level
    board = hand = untapped = mana = open_mana = lands = power = burn = worth = 0
    counted = spells = ready = coming_lands = 0
    prior = 0.0
    for index in range(state.pieces):
        piece = state.piece[index]
        zone = bound if bound and (piece.marks & zones.PICKING or piece.picked & picked) else piece.zone
        place = _place(piece, zone, rules.face[piece.face].permanent)
        if place == _NOWHERE or sight.count >= _CARD_FEATURES:
            continue
        summary, cell = agent.summary[piece.face], piece.face * PLACES + place
        add_feature(sight, agent.card_features + cell * COPIES + min(desk.copies[cell], COPIES - 1))
        desk.copies[cell] += 1
        desk.counted[counted] = cell
        counted += 1
        if place == FIELDED:
            makes, colours, supply, supply_now = _source(rules, agent, state, index)
            board, mana, means.lasting = board + colours, mana + makes, means.lasting + supply
            prior, worth = prior + summary.fielded_prior, worth + summary.worth
            if not piece.marks & zones.TAPPED and not is_sick(piece):
                untapped, open_mana = untapped + colours, open_mana + makes + summary.once
                means.open += supply_now
            if not summary.mana and piece.marks & (_USED | zones.NEW):
                add_feature(sight, agent.spent_features + 2 * piece.face + (piece.marks & _USED != 0))
            if piece.traits & (zones.CREATURE | zones.DEFENDER) == zones.CREATURE:
                power += max(0, measure(rules, piece, book.POWER)) << (piece.traits & zones.DOUBLE_STRIKE != 0)
        elif place == HELD:
            hand, lands, burn = hand + summary.land_colours, lands + summary.land, burn + summary.burn
            ready = max(ready, summary.ready)
            prior += summary.held_prior
            desk.spells[spells] = piece.face
            spells += summary.gauged
        elif place == COMING:
            prior += 0.5 * summary.held_prior - 0.1
            if zone == zones.TOP and piece.place < sizes.TOP_PLACES:
                add_feature(sight, agent.next_features + piece.face * sizes.TOP_PLACES + piece.place)
            if zone == zones.TOP and piece.place < sight.left:  # It will be in hand in time.
                coming_lands += summary.land
        if agent.target >= 0 and place != BURIED and place != EXILED:
            _add_means(rules, agent, state, means, index, place, piece.place if zone == zones.TOP else AT_HAND)
        if piece.charges or piece.host != zones.NONE:
            add_feature(
                sight,
                agent.charge_features + piece.face * sizes.CHARGE_LEVELS + level(piece.charges, sizes.CHARGE_LEVELS),
            )
    for at in range(counted):
        desk.copies[desk.counted[at]] = 0
    totals.board_colours, totals.hand_colours, totals.open_colours = board, hand, untapped
    totals.mana, totals.open_mana = mana, open_mana
    totals.lands, totals.power, totals.burn, totals.worth = lands, power, burn, worth
    totals.ready, totals.coming_lands = ready, coming_lands
    totals.spells, totals.prior = min(spells, _MOST_SPELLS), prior
    return counted


@inlined
def _source(rules: Rulebook, agent: Agent, state: State, index: int) -> tuple[int, int, int, int]:
    """A permanent's mana and colours, and its supply on later turns and now."""
    summary = agent.summary[state.piece[index].face]
    if (summary.varies or state.piece[index].changes) and not state.piece[index].traits & zones.STAYS_TAPPED:
        mana, colours = tap_yield(rules, state, index)
        if summary.varies or mana >= max(1, summary.mana):
            supply = min(mana, sizes.MOST_MANA) * agent.floating[colours]
            return min(mana, sizes.MOST_MANA), agent.colour_counts[colours], supply, supply
    return summary.mana, summary.colours, summary.supply, summary.supply_now


@inlined
def _add_means(rules: Rulebook, agent: Agent, state: State, means: Means, index: int, place: int, depth: int) -> None:
    """Tell the forecast of a piece. One copy of the target is kept for casting."""
    piece = state.piece[index]
    summary, row = agent.summary[piece.face], 2 * piece.face + (place == FIELDED)
    if place != FIELDED and piece.face == agent.target and depth < means.target_depth:
        means.target, means.target_depth = index, depth
        return
    if place != FIELDED and summary.land_later:
        now = 0 if summary.land_now and comes_tapped(rules, state, index) else summary.land_now
        add_land(means, now, summary.land_later, summary.land_shows, depth)
    if summary.shuffles and place != COMING:
        untapped = not piece.marks & zones.TAPPED and not is_sick(piece)
        means.shuffles += 1
        means.shuffles_now |= untapped if place == FIELDED else state.drops > 0 or not summary.land
    if agent.aid[row].rank and not (piece.traits & zones.STAYS_TAPPED and piece.marks & zones.TAPPED):
        when, used = agent.aid[row].when, piece.marks & _USED != 0 or is_sick(piece)
        add_aid(agent, means, row, depth, when == sizes.NEXT_TURN or (when == sizes.IF_UNUSED and used))


@inlined
def _read_forecast(
    rules: Rulebook, agent: Agent, desk: Desk, state: State, sight: Sight, means: Means, cards: int
) -> None:
    """The outlook for the target, and in that plight the step in progress and each card but for plain sources."""
    plight = read_outlook(agent, state, sight, forecast(rules, agent, state, means), means)
    add_in_plight(sight, agent.step_plight_features, agent.waits_at[state.frame[running(state)].step], plight)
    for at in range(cards):
        face, place = divmod(desk.counted[at], PLACES)
        summary = agent.summary[face]
        plain = summary.mana and not (summary.shuffles or summary.varies)
        if sight.count < _ROOM and (place == HELD or (place == FIELDED and not plain)):
            add_in_plight(sight, agent.card_plight_features, 2 * face + (place == FIELDED), plight)


@inlined
def _read_mana(agent: Agent, desk: Desk, state: State, sight: Sight, totals: _Totals) -> None:
    """How much mana there is now and will be by the last turn, and how far each spell in hand is from being cast."""
    board, hand, left, drops = totals.board_colours, totals.hand_colours, sight.left, max(0, state.drops)
    now = totals.open_mana + (totals.ready + min(totals.lands, drops) - 1 if totals.ready and drops else 0)
    later = totals.mana + min(totals.lands + totals.coming_lands, drops + left)
    sums = 1  # Bit n is set if some of the spells that earn cost n together.
    for at in range(totals.spells):
        spell = agent.summary[desk.spells[at]]
        fit = _fit(spell.pips, board, hand)
        if spell.earns and spell.price <= now and fit <= (drops > 0):
            sums |= sums << spell.price
        row = agent.gap_features + (spell.role * FITS + fit) * GAPS
        add_feature(sight, row + level(spell.price - now + 2, GAPS))
        add_feature(sight, row + ROLES * FITS * GAPS + level(spell.price - later + 2, GAPS))
    spendable = min(now, _MOST_MANA)
    while not sums >> spendable & 1:
        spendable -= 1
    add_feature(sight, agent.spending_features + level(spendable, sizes.MANA_LEVELS))
    for at, mana in enumerate((totals.mana, now, later)):
        add_feature(sight, agent.mana_features + at * sizes.MANA_LEVELS + level(mana, sizes.MANA_LEVELS))
    add_feature(sight, agent.land_features + level(totals.lands, sizes.LAND_LEVELS) * 2 + (drops > 0))
    for colour in range(book.COLOURS):
        if agent.colours >> colour & 1:
            have = level(board >> 8 * colour & 255, sizes.COLOUR_LEVELS)
            coming = level(hand >> 8 * colour & 255, sizes.COLOUR_LEVELS)
            row = (colour * sizes.COLOUR_LEVELS + have) * sizes.COLOUR_LEVELS + coming
            add_feature(sight, agent.colour_features + row * 3 + min(2, totals.open_colours >> 8 * colour & 255))
