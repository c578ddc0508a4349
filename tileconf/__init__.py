"""Tile tables for AMD GPU kernels: checked without a compiler, emitted as C++ and HIP.

The names in `__all__` are the public API. Every module and attribute with a leading underscore is private.
"""

from tileconf._api import Build, TableError, Tables, build, check, load
from tileconf._check.kernel import Kernel
from tileconf._check.tables import Report
from tileconf._diagnostics import Diagnostic, UsageError
from tileconf._version import __version__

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
