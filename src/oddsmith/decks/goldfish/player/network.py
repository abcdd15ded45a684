"""The value of a state as a small neural network estimates it, and how the network learns.

The hidden layer is the sum of the active features' embeddings through a leaky ReLU, and each number of turns left has
its own output weights. It learns by temporal differences, TD(λ): each position of a game is moved toward a blend of the
estimates that came after it and of the final value.

The same hidden layer also says what each card would be worth if chance revealed it now. A card's luck is that, less
the mean over the library. Luck has a mean of exactly 0 however poor the network is, so taking it off a game's value
leaves the mean alone and takes away much of the spread: it is a control variate. Learning takes it off too, and
shapes the hidden layer to tell luck as well as value.

Only +, -, *, / and square roots are used, in a fixed order, so every machine gets the same bits.
"""

import math
from typing import Annotated

import numpy as np

from oddsmith.decks.goldfish.player.agent import HIDDEN, REACHED, Agent, Desk, Sight, Trace
from oddsmith.decks.goldfish.player.encoding import encode
from oddsmith.decks.goldfish.player.outlook import brings
from oddsmith.decks.goldfish.player.supply import pays
from oddsmith.decks.goldfish.rules.counts import final_value, score
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import OVER, State
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import Shorts, Singles, add_scaled, layout, scratch

_LAMBDA = 0.6
_LEAK = np.float32(0.1)  # the slope of a unit below 0; with none, most units die early and never learn again
_LUCK_WEIGHT = np.float32(2)  # how far the hidden layer is shaped to tell luck, beside the value
_MEMORY = 0.99  # of the mean square gradient, by which each step is scaled
_FLOOR = 0.02  # added to its root, so that a rare feature does not leap
_ONE = np.float32(1)


class _Layer:
    unit: Annotated[Singles, HIDDEN]


_LAYER = layout(_Layer)


@inlined
def _total(products: Singles) -> float:
    for unit in range(8):
        products[unit] = (products[unit] + products[unit + 8]) + (products[unit + 16] + products[unit + 24])
    return float(
        ((products[0] + products[4]) + (products[1] + products[5]))
        + ((products[2] + products[6]) + (products[3] + products[7]))
    )


@part
def look(rules: Rulebook, agent: Agent, desk: Desk, state: State, sight: Sight) -> float:
    """The final value that the player expects from this state. The `sight` gets that, and what it rests on."""
    if state.next == OVER:
        sight.value, sight.prior = score(rules, state) + final_value(rules, state), 0.0
        return sight.value
    sight.known = score(rules, state) + encode(rules, agent, desk, state, sight)
    return estimate(agent, desk, sight)


@inlined
def estimate(agent: Agent, desk: Desk, sight: Sight) -> float:
    """The value of the sight's features. The hidden layer is left on the desk."""
    hidden, products, output = desk.hidden, desk.products, agent.output[sight.left]
    sums = scratch(_LAYER).unit  # Nothing else can point to it, so it stays in the processor's registers.
    for unit in range(HIDDEN):
        sums[unit] = 0.0
    for at in range(sight.count):
        add_scaled(sums, agent.embedding[np.uint16(sight.active[at])], _ONE)
    for unit in range(HIDDEN):
        hidden[unit] = max(sums[unit], _LEAK * sums[unit])
        products[unit] = hidden[unit] * output[unit]
    total = _total(products) + output[HIDDEN] + sight.known * agent.squashed
    odds = (abs(total) / 8 + math.sqrt(1 + total * total / 64)) ** 8 if agent.squashed else 0.0  # about exp(|total|)
    sight.value = (odds if total > 0 else 1) / (1 + odds) if agent.squashed else sight.known + total * agent.unit
    return sight.value


@inlined
def _stake(agent: Agent, value: float) -> float:
    """How much a card can matter: little, where a chance is near 0 or 1."""
    return math.sqrt(value * (1 - value)) if agent.squashed else agent.unit / 2


@part
def luck_of(rules: Rulebook, agent: Agent, desk: Desk, library: Shorts, sight: Sight, revealed: int) -> float:
    """The luck of revealing this kind from the `library`, in the state of the `sight` that was last estimated.

    A kind has weights of its own, and further ones if it brings mana that the target lacks. The first unit is a bias.
    """
    mean, cards = scratch(_LAYER).unit, 0
    for unit in range(HIDDEN):
        mean[unit] = 0.0
    for kind in range(rules.kinds):
        add_scaled(mean, agent.embedding[agent.luck_features + kind], np.float32(library[kind]))
        cards += library[kind]
    share = _ONE / np.float32(cards)
    for unit in range(HIDDEN):
        desk.swing[unit] = agent.embedding[agent.luck_features + revealed, unit] - share * mean[unit]
    if not pays(sight.supply, sight.need):
        gain, enough, some = agent.gain[sight.gains], 0, 0
        for kind in range(rules.kinds):
            brings_all, brings_some = brings(gain[kind], sight.supply, sight.need)
            enough, some = enough + library[kind] * brings_all, some + library[kind] * brings_some
        brings_all, brings_some = brings(gain[revealed], sight.supply, sight.need)
        desk.outs[0], desk.outs[1] = brings_all - share * enough, brings_some - share * some
        add_scaled(desk.swing, agent.embedding[agent.out_features], desk.outs[0])
        add_scaled(desk.swing, agent.embedding[agent.out_features + 1], desk.outs[1])
    for unit in range(HIDDEN):
        desk.products[unit] = desk.swing[unit] * desk.hidden[unit]
    desk.products[0] = desk.swing[0]
    return _total(desk.products) * _stake(agent, sight.value)


@part
def learn(rules: Rulebook, agent: Agent, desk: Desk, trace: Trace) -> None:
    """Add to the gradients what this game teaches."""
    target, hidden, products = trace.position[trace.count - 1].value, desk.hidden, desk.products
    for number in range(trace.count - 2, -1, -1):
        position = trace.position[number]
        sight, revealed = position.sight, position.revealed
        value = estimate(agent, desk, sight)
        target -= luck_of(rules, agent, desk, position.library, sight, revealed) if revealed >= 0 else 0.0
        error = np.float32(min(2.0, max(-2.0, (target - value) / agent.unit)))
        output, gradient = agent.output[sight.left], agent.output_gradient[sight.left]
        gradient[HIDDEN] += error
        add_scaled(gradient, hidden, error)
        for unit in range(HIDDEN):
            products[unit] = output[unit]
        if revealed >= 0:
            desk.swing[0] = 0
            add_scaled(products, desk.swing, _LUCK_WEIGHT)
        for unit in range(HIDDEN):
            products[unit] *= _ONE if hidden[unit] > 0 else _LEAK
        for at in range(sight.count):
            agent.touched[sight.active[at]] = 1
            add_scaled(agent.gradient[sight.active[at]], products, error)
        if revealed >= 0:
            hidden[0] = 1
            agent.touched[agent.luck_features + revealed] = 1
            add_scaled(agent.gradient[agent.luck_features + revealed], hidden, error)
            for out in range(0 if pays(sight.supply, sight.need) else 2):
                agent.touched[agent.out_features + out] = 1
                add_scaled(agent.gradient[agent.out_features + out], hidden, error * desk.outs[out])
        if position.sort == REACHED:
            target = _LAMBDA * target + (1 - _LAMBDA) * value + position.regret


@part
def update(rules: Rulebook, agent: Agent) -> None:
    """Take one step of RMSProp along the gradients, clear them, and work out the embeddings anew."""
    for feature in range(agent.features):
        if agent.touched[feature]:
            agent.touched[feature], gradient = 0, agent.gradient[feature]
            for link in range(agent.first_link[feature], agent.first_link[feature + 1]):
                agent.parameter_touched[agent.link[link]] = 1
                add_scaled(agent.parameter_gradient[agent.link[link]], gradient, agent.link_weight[link])
            for unit in range(HIDDEN):
                gradient[unit] = 0.0
    for at in range(agent.parameters):
        scale = _MEMORY * agent.parameter_scale[at]
        if agent.parameter_touched[at]:
            agent.parameter_touched[at] = 0
            scale = _step(agent.parameter[at], agent.parameter_gradient[at], scale, agent.rate)
        agent.parameter_scale[at] = scale
    for at in range(rules.turns + 1):
        agent.output_scale[at] = _step(
            agent.output[at], agent.output_gradient[at], _MEMORY * agent.output_scale[at], agent.rate
        )
    for feature in range(agent.features):
        embedding = agent.embedding[feature]
        for unit in range(HIDDEN):
            embedding[unit] = 0.0
        for link in range(agent.first_link[feature], agent.first_link[feature + 1]):
            add_scaled(embedding, agent.parameter[agent.link[link]], agent.link_weight[link])


@part
def _step(weights: Singles, gradient: Singles, scale: float, rate: float) -> float:
    square = 0.0
    for unit in range(len(gradient)):
        square += gradient[unit] * gradient[unit]
    square /= len(gradient)
    scale = max(scale + (1 - _MEMORY) * square, square / 16)
    size = np.float32(rate / (math.sqrt(scale) + _FLOOR))
    for unit in range(len(gradient)):
        weights[unit] += size * gradient[unit]
        gradient[unit] = 0.0
    return scale
