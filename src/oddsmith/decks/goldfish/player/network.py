"""The value of a state as a small neural network estimates it, and how the network learns.

The hidden layer is the sum of the active features' embeddings through a leaky ReLU, and each turn has its own output
weights. It learns by temporal differences, TD(λ): each position of a game is moved toward a blend of the estimates that
came after it and of the final value. Only +, -, *, / and square roots are used, in a fixed order, so every machine gets
the same bits.
"""

import math

import numpy as np

from oddsmith.decks.goldfish.player.agent import HIDDEN, MAX_TRACE, Agent, Singles
from oddsmith.decks.goldfish.player.encoding import encode
from oddsmith.decks.goldfish.rules.counts import final_value, score
from oddsmith.decks.goldfish.rules.rulebook import NEXT, OVER, TURN, Ints, Rulebook, State
from oddsmith.support.kernels import inlined, part

_LAMBDA = 0.5
_LEAK = np.float32(0.1)  # the slope of a unit below 0; with none, most units die early and never learn again
_MEMORY = 0.99  # of the mean square gradient, by which each step is scaled
_FLOOR = 0.02  # added to its root, so that a rare feature does not leap


@inlined
def _forward(agent: Agent, active: Ints, count: int, turn: int) -> float:
    hidden, products, output = agent.hidden, agent.products, agent.output[turn]
    for unit in range(HIDDEN):
        hidden[unit] = 0.0
    for at in range(count):
        embedding = agent.embedding[np.uint64(active[at])]
        for unit in range(HIDDEN):
            hidden[unit] += embedding[unit]
    for unit in range(HIDDEN):
        products[unit] = max(hidden[unit], _LEAK * hidden[unit]) * output[unit]
    for unit in range(8):
        products[unit] = (products[unit] + products[unit + 8]) + (products[unit + 16] + products[unit + 24])
    total = np.float64(output[HIDDEN])
    for unit in range(8):
        total += products[unit]
    if not agent.squashed:
        return float(total * agent.unit)
    odds = (abs(total) / 8 + math.sqrt(1 + total * total / 64)) ** 8  # close to exp(|total|)
    return float((odds if total > 0 else 1) / (1 + odds))


@part
def estimate(rules: Rulebook, agent: Agent, state: State) -> tuple[float, float]:
    """The final value that the player expects from this state, and a small bonus by rule of thumb."""
    if state[NEXT] == OVER:
        return score(rules, state) + final_value(rules, state), 0.0
    count, prior = encode(rules, agent, state, agent.active)
    return score(rules, state) + _forward(agent, agent.active, count, state[TURN]), prior * agent.habit


@part
def remember(rules: Rulebook, agent: Agent, state: State, regret: float) -> None:
    """Add a position that the player chose to the game's trace."""
    at = agent.traced
    if at < MAX_TRACE and state[NEXT] != OVER:
        agent.trace_size[at] = encode(rules, agent, state, agent.trace[at])[0]
        agent.trace_turn[at], agent.trace_score[at], agent.trace_regret[at] = state[TURN], score(rules, state), regret
        agent.traced += 1


@part
def learn(agent: Agent, value: float) -> None:
    """Add to the gradients what the game in the trace teaches, given its final value, and empty the trace."""
    target = value
    while agent.traced:
        agent.traced -= 1
        at = agent.traced
        active, turn = agent.trace[at], agent.trace_turn[at]
        guess = agent.trace_score[at] + _forward(agent, active, agent.trace_size[at], turn)
        error = np.float32(min(2.0, max(-2.0, (target - guess) / (1.0 if agent.squashed else agent.unit))))
        hidden, products = agent.hidden, agent.products
        output, gradient = agent.output[turn], agent.output_gradient[turn]
        gradient[HIDDEN] += error
        for unit in range(HIDDEN):
            gradient[unit] += error * max(hidden[unit], _LEAK * hidden[unit])
            products[unit] = error * output[unit] * (np.float32(1.0) if hidden[unit] > 0 else _LEAK)
        for feature in active[: agent.trace_size[at]]:
            agent.touched[feature] = 1
            gradient = agent.gradient[feature]
            for unit in range(HIDDEN):
                gradient[unit] += products[unit]
        target = _LAMBDA * target + (1 - _LAMBDA) * guess + agent.trace_regret[at]


@part
def update(rules: Rulebook, agent: Agent) -> None:
    """Take one step of RMSProp along the gradients, clear them, and work out the embeddings anew."""
    for feature in range(agent.features):
        if agent.touched[feature]:
            agent.touched[feature], gradient = 0, agent.gradient[feature]
            for link in range(agent.first_link[feature], agent.first_link[feature + 1]):
                shared, weight = agent.parameter_gradient[agent.link[link]], agent.link_weight[link]
                for unit in range(HIDDEN):
                    shared[unit] += weight * gradient[unit]
            for unit in range(HIDDEN):
                gradient[unit] = 0.0
    for at in range(agent.parameters):
        agent.parameter_scale[at] = _step(
            agent.parameter[at], agent.parameter_gradient[at], agent.parameter_scale[at], agent
        )
    for at in range(rules.turns + 1):
        agent.output_scale[at] = _step(agent.output[at], agent.output_gradient[at], agent.output_scale[at], agent)
    for feature in range(agent.features):
        embedding = agent.embedding[feature]
        for unit in range(HIDDEN):
            embedding[unit] = 0.0
        for link in range(agent.first_link[feature], agent.first_link[feature + 1]):
            shared, weight = agent.parameter[agent.link[link]], agent.link_weight[link]
            for unit in range(HIDDEN):
                embedding[unit] += weight * shared[unit]


@part
def _step(weights: Singles, gradient: Singles, scale: float, agent: Agent) -> float:
    square = 0.0
    for unit in range(len(gradient)):
        square += gradient[unit] * gradient[unit]
    square /= len(gradient)
    scale = max(_MEMORY * scale + (1 - _MEMORY) * square, square / 16)
    size = np.float32(agent.rate / (math.sqrt(scale) + _FLOOR))
    for unit in range(len(gradient)):
        weights[unit] += size * gradient[unit]
        gradient[unit] = 0.0
    return scale
