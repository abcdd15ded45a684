"""The one seam between work and where it runs."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from oddsmith.progress import progress

T = TypeVar("T")
R = TypeVar("R")


def spread(
    work: Callable[[T], R], items: Sequence[T], task: str, jobs: int | None = None, cluster: str | None = None
) -> list[R]:
    """`work(item)` for each item, in order. `work` and the items are pickled, so they hold models and never paths."""
    results = []
    for item in items:
        results.append(work(item))
        if len(items) > 1:
            progress(task, len(results), len(items))
    return results
