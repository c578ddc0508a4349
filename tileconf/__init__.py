"""Tile tables for AMD GPU kernels: checked without a compiler, emitted as C++ and HIP.

The names in `__all__` are the public API. Every module and attribute with a leading underscore is private.
"""

from typing import TYPE_CHECKING

from tileconf._version import __version__

if TYPE_CHECKING:
    from tileconf._api import (
        Build,
        Diagnostic,
        Kernel,
        Report,
        TableError,
        Tables,
        UsageError,
        build,
        check,
        load,
    )
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the command line can set the interpreter up before pydantic loads."""
        if name not in __all__:
            raise AttributeError(f"module 'tileconf' has no attribute {name!r}")
        from tileconf import _api

        return getattr(_api, name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Build",
    "Diagnostic",
    "Kernel",
    "Report",
    "TableError",
    "Tables",
    "UsageError",
    "__version__",
    "build",
    "check",
    "load",
]
