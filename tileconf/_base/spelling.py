"""Writes values as one line of YAML, the way that a person would type them in a table."""

from collections.abc import Mapping
from typing import Any

Spelled = Mapping[str, Any]  # row fields as a table writes them


def flow(value: object, key: str = "") -> str:
    """YAML on one line, for values of our own: words and numbers that need no quoting."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return f"{{{', '.join(pair(name, item) for name, item in value.items())}}}"
    if isinstance(value, list | tuple):
        is_shape = key != "vector" and len(value) == 3 and all(type(item) is int for item in value)
        return "x".join(map(str, value)) if is_shape else f"[{', '.join(flow(item, key) for item in value)}]"
    return str(value)


def pair(key: str, value: object) -> str:
    return f"{key}: {flow(value, key)}"
