"""How this project's kernels are compiled, cached on disk and dispatched."""

import functools
import hashlib
import math
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload
from numpy.typing import ArrayLike, DTypeLike, NDArray

from judge_models.storage import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_LINE, HUGE_PAGE = 64, 2**21

# In a kernel, mixing a signed integer with an unsigned one gives a float, and a signed index costs
# a check for wrapping around. These convert between the two.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# Kernels release the GIL, so that a worker's other threads can run while it searches.
_OPTIONS = {"nogil": True, "error_model": "numpy"}
# Numba's cache folder is a global setting, and two threads may import kernels at once.
_CACHE_DIR_LOCK = threading.Lock()


def kernel(function: Function, *, allocates: bool = False) -> Function:
    """Compile with Numba on first use, and keep the machine code on disk for later processes.

    Unless it `allocates` arrays or lists, a kernel is compiled without Numba's reference counting
    (`_nrt`), which would cost more than scoring a board with a small judge.
    """
    folder = _kernel_folder(function.__module__.partition(".")[0])
    with _CACHE_DIR_LOCK:
        usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            compiled = numba.njit(cache=True, _nrt=allocates, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = usual_folder
    cache, save = compiled._cache, compiled._cache.save_overload

    # Two processes that save at once can pick one file name for different code.
    def save_under_lock(*overload: Any) -> None:
        # Slow to import, and a process that finds its kernels on disk never needs it.
        from filelock import FileLock

        with FileLock(Path(cache.cache_path) / "lock"):
            save(*overload)

    cache.save_overload = save_under_lock
    return cast(Function, compiled)


def allocating_kernel(function: Function) -> Function:
    return kernel(function, allocates=True)


def inlined(function: Function) -> Function:
    """A part of other kernels, compiled into each of them."""
    return cast(Function, numba.njit(forceinline=True, _nrt=False, **_OPTIONS)(function))


def implements(interface: Callable[..., Any], state_class: type) -> Callable[[Function], Function]:
    """Make kernels run this function when they call `interface` on a `state_class` tuple.

    This stands in for passing a function to a kernel. Numba cannot cache a kernel that takes a
    function as an argument, but it can cache one that dispatches on its arguments' types.
    """

    def register(function: Function) -> Function:
        @functools.wraps(function)
        def choose(state: Any, *_: Any) -> Function | None:
            return function if state.instance_class is state_class else None

        overload(interface, jit_options={"_nrt": False, "forceinline": True, **_OPTIONS})(choose)
        return function

    return register


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    # NumPy asks for huge pages from 4 MiB on. With them, a matrix read at random needs few
    # address translations and spreads evenly over the cache.
    boundary = HUGE_PAGE if size > HUGE_PAGE else CACHE_LINE
    buffer = np.empty(size + 2 * boundary, np.uint8)
    start = -buffer.ctypes.data % boundary
    return buffer[start : start + size].view(dtype).reshape(shape)


def aligned(values: ArrayLike, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """A copy of `values` in an array from `aligned_empty`."""
    array = aligned_empty(np.shape(values), dtype)
    array[...] = values
    return array


@functools.cache
def _kernel_folder(package: str) -> str:
    # Numba notices a change to a kernel's own file, but not to the kernels and constants that it
    # uses. Naming the folder after all the sources means that stale machine code is never loaded.
    digest = hashlib.sha256()
    for name in sorted({"judge_models", package}):
        for path in sorted(Path(sys.modules[name].__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels"
    return str(Path(root) / digest.hexdigest()[:16])
