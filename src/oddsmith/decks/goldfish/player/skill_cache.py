"""What a player has learnt of a deck, kept in the user's cache folder for the next question on it.

A skill is filed under a digest of all that learning depends on: the code, the starting weights, the rulebook and the
deals. Learning is seeded, so a skill that is found is just the one that would have been learnt again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from os import getpid
from pathlib import Path
from threading import get_ident
from typing import Any

import numpy as np
import platformdirs

from oddsmith.decks.goldfish.player.simulator import Simulator, Skill, Version
from oddsmith.support.kernels import source_digest

_MOST_KEPT = 100
_HERE = Path(__file__).parent


def folder() -> Path:
    return platformdirs.user_cache_path("oddsmith", appauthor=False) / "skills"


def kept_skill(simulator: Simulator, versions: Sequence[Version], budget: object, learn: Callable[[], Skill]) -> Skill:
    """The skill that `learn` gives, from the cache if it is there. A cache that cannot be used only costs the time."""
    path = folder() / f"{_digest(simulator, versions, budget)}.npz"
    with suppress(Exception), np.load(path) as kept:  # A damaged file can raise anything.
        return Skill(*(kept[field][()] for field in Skill._fields))
    skill, unfinished = learn(), path.with_suffix(f".{getpid()}-{get_ident()}.npz")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(unfinished, **skill._asdict())
        unfinished.replace(path)
        for old in sorted(path.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    return skill


def _digest(simulator: Simulator, versions: Sequence[Version], budget: object) -> str:
    setting, agent = simulator.setting, simulator.agent
    links, goal, cells = (
        agent.first_link[agent.features],
        setting.goal,
        sum(each.size for each in setting.packing.tables),
    )
    parts = [*_fields(setting.rules, "member"), setting.rules.member[: len(setting.packing.set_list)]]
    parts += setting.rules.tables[:cells], goal.reached, goal.mean.values if goal.mean else np.zeros(0)
    parts += *_fields(agent, "first_link", "counts_casts"), agent.parameter[: agent.parameters]
    parts += agent.first_link[: agent.features], agent.link[:links], agent.link_weight[:links]
    for deal, slots, undealt in versions:
        parts += *_fields(deal, "kept_keys"), deal.kept_keys[: deal.keys], slots, np.asarray(undealt)
    digest = sha256(f"{source_digest(_HERE / 'games.py')} {budget}".encode())
    for code in ("learning.py", "simulator.py"):
        digest.update((_HERE / code).read_bytes())
    for part in parts:
        digest.update(np.asarray(part).tobytes())
    return digest.hexdigest()[:32]


def _fields(record: Any, end: str, first: str = "") -> list[Any]:
    """The record's fields before the one called `end`, from the `first` on."""
    names = record.dtype.names
    return [record[name] for name in names[names.index(first or names[0]) : names.index(end)]]
