"""Researchers pass NumPy's and torch's values, and kernels and JSON need Python's own."""

from typing import Any


def plain(value: Any) -> Any:
    """The same numbers and strings, as Python's own. Arrays, ranges and tuples become lists."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(plain, value)) if isinstance(value, list | tuple | range) else value
