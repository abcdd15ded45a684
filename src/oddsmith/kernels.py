"""The one door to numba. Importing this module is slow, so only the paths for large jobs do.

numba keeps compiled code beside the source, or in the user's cache folder where the install is read-only. Where
neither can be written, a kernel is compiled afresh in each process. A shared folder such as /tmp is never used,
because the cache holds code that is run.

numba renews a cached kernel only when the kernel's own file changes, so kernels that call each other share a file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """`function`, compiled on its first call. Floats keep their IEEE meaning, on which the proofs of bounds rely."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder for the cache can be written
        return cast(F, numba.njit(**options)(function))
