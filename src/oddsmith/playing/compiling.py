"""Kernels that span several files, and allocate nothing.

They run without numba's reference counting, which would otherwise cost more than their work. numba renews a cached
kernel only when the kernel's own file changes, so each entry's cache key also holds a digest of this whole package.
"""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

from oddsmith.kernels import kernel

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = ("compiling", "effects", "layout", "memo", "moves", "diagram", "values", "policy")
_DIGEST = sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem in _SOURCES)
).hexdigest()


def part(function: F) -> F:
    """A function for kernels to call."""
    options = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, register_jitable(**options)(function))  # type: ignore[no-untyped-call]


def entry(function: F) -> F:
    """A `part`, for Python to call."""
    digest = _DIGEST

    def run(*arguments: Any) -> Any:
        return function(*arguments) if digest else None

    run.__qualname__ = function.__name__
    return cast(F, kernel(run))
