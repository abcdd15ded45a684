"""Long work says how far it has come; whoever shows that (a terminal, the page) listens here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def progress(task: str, done: float, total: float | None = None) -> None:
    """Report `done` of `total` steps, such as `progress("Exploring states", 40_000)`. Cheap enough to call often."""
    if listener := _listener.get():
        listener(task, done, total)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the progress of the work inside to `listener`, or nowhere."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
