"""Remembering what a formula gave, by the values of the variables that it depends on."""

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import Any, TypeVar

T = TypeVar("T")
S = TypeVar("S", bound=Mapping[str, Any])


def remembered(
    work: Callable[[S], T], names: Iterable[str], most: int, size: Callable[[T], int] = lambda _: 0
) -> Callable[[S], T]:
    """`work`, which must depend on `names` alone. All is forgotten once the results and their sizes pass `most`."""
    inputs: Callable[[S], object] = itemgetter(*keys) if (keys := sorted(names)) else lambda _: None
    known: dict[object, T] = {}
    held = 0

    def run(scope: S) -> T:
        nonlocal held
        if (found := known.get(key := inputs(scope))) is None:
            if held > most:
                known.clear()
                held = 0
            found = known[key] = work(scope)
            held += 1 + size(found)
        return found

    return run
