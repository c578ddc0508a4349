"""Values as a person would write them in a table."""

from collections.abc import Mapping


def flow(value: object) -> str:
    """YAML on one line, for values of our own: words and numbers that need no quoting."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key}: {flow(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        is_shape = len(value) == 3 and all(type(item) is int for item in value)
        return "x".join(map(str, value)) if is_shape else f"[{', '.join(map(flow, value))}]"
    return str(value)
