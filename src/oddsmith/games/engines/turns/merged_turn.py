"""The graph of a turn with equal nodes merged: rolls that offer the same moves, and moves with the same outcomes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from oddsmith.games.engines.turns.turn_graph import CHOICE, SUM, TurnNode
from oddsmith.language.partial import Residual

_UNEXPANDED = -1


class MergedTurn(NamedTuple):
    """A node's `row` is its place in `nodes`, which has each after its children unless the graph is `cyclic`."""

    root: TurnNode
    nodes: list[TurnNode]
    cyclic: bool
    edges: int


def merged_turn(root: TurnNode) -> MergedTurn:
    """Sets the `twin` of every node that was reached. A choice keeps the order of its moves, and so their ranks."""
    twins: dict[object, TurnNode] = {}
    order = _after_children(root, looped := set[TurnNode]())
    for node in looped:  # their twins are needed before their children are done
        node.twin = TurnNode(version=0)
    kept = {node.twin for node in looped if node.twin}  # later also the twins of states, whose values may be asked for
    for node in order:
        edges: Sequence[tuple[Any, Any]] = [(label, c.twin) for label, c in node.edges if c.version != _UNEXPANDED]
        edges = _added_up(edges, kept) if node.kind == SUM else tuple(edges)
        key = (node.kind, node.sign if node.kind == CHOICE else 1, node.reward, node.after, edges)
        if node.twin is None and len(edges) == 1 and node.reward == 0 and (node.kind != SUM or edges[0][0] == 1):
            twin = edges[0][1]
        elif node.twin is None and key in twins:
            twin = twins[key]
        else:
            twin = node.twin or TurnNode(version=0)
            twin.kind, twin.sign, twin.reward, twin.after, twin.edges = key
            twins.setdefault(key, twin)
        node.twin = twin
        if node.inner is not None:
            kept.add(twin)
    assert root.twin
    nodes = _after_children(root.twin, set())
    for row, node in enumerate(nodes):
        node.row = row
    return MergedTurn(root.twin, nodes, bool(looped), sum(len(node.edges) + 1 for node in nodes))


def _after_children(root: TurnNode, looped: set[TurnNode]) -> list[TurnNode]:
    """Depth first. A node that is met again on its own path is added to `looped`."""
    order, on_path, path = [], {root: True}, [(root, iter(root.edges))]
    while path:
        for _, child in path[-1][1]:
            if child not in on_path:
                if child.version != _UNEXPANDED:
                    on_path[child] = True
                    path.append((child, iter(child.edges)))
                    break
            elif on_path[child]:
                looped.add(child)
        else:
            on_path[node := path.pop()[0]] = False
            order.append(node)
    return order


def _added_up(edges: Sequence[tuple[Any, TurnNode]], kept: set[TurnNode]) -> tuple[tuple[Any, TurnNode], ...]:
    """Chances that lead to the same node become one. A later roll that need not be `kept` is taken in, if small."""
    chances: dict[TurnNode, Any] = {}
    varying = [edge for edge in edges if type(edge[0]) is Residual]
    for chance, child in edges:
        if type(chance) is not Residual:
            chances[child] = chances[child] + chance if child in chances else chance
    rolls = {child for child in chances if child not in kept and _is_plain_roll(child)}
    if rolls and len({after for child in rolls for _, after in child.edges}) <= len(rolls) + 1:
        before, chances = chances, {}
        for child, chance in before.items():
            for later, after in child.edges if child in rolls else [(1, child)]:
                chances[after] = chances.get(after, 0) + chance * later
    return (*((chance, child) for child, chance in chances.items()), *varying)


def _is_plain_roll(node: TurnNode) -> bool:
    return (
        node.kind == SUM and node.reward == 0 and bool(node.edges) and Residual not in (type(c) for c, _ in node.edges)
    )
