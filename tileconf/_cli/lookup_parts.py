"""Helpers of both forms of `lookup`: they pick the target and the tables, and describe a kernel."""

from collections.abc import Sequence

from tileconf._base.diagnostics import UsageError
from tileconf._base.readers import unknown
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._ops.fields import TARGETS
from tileconf._ops.lookup import Option
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.lookup import Answer

_FIGURES: dict[tuple[object, ...], dict[str, object]] = {}


def problem_flags() -> dict[str, Option]:
    """Each as the first op that has it words it."""
    flags: dict[str, Option] = {}
    for op in map(find_op, OP_NAMES):
        for name, option in op.lookup.options.items():
            flags.setdefault(name, option)
    return flags


def one_target(named: Sequence[str] | None, kernels: Sequence[Kernel]) -> GpuTarget:
    targets = TARGETS.read(",".join(named)) if named else {kernel._config.target for kernel in kernels}
    if len(targets) != 1:
        raise UsageError(f"--target must name one GPU, such as {min(targets, default=GpuTarget.gfx942)}")
    return GpuTarget(*targets)


def named_tables(tables: list[Table], name: str | None) -> list[Table]:
    if not tables:
        raise UsageError("there is no table to look in")
    chosen = [table for table in tables if name in (None, table.name)]
    if name is not None and not chosen:
        raise UsageError(unknown("table", name, (table.name for table in tables)))
    return chosen


def place_of(kernel: Kernel) -> str:
    return f"{kernel._row.place}{' (fallback)' if kernel._is_fallback else ''}"


def described(kernel: Kernel) -> dict[str, object]:
    """Many rows may share a kernel, whose figures are then worked out once."""
    own = {"file": kernel.file, "row": kernel.row, "name": kernel.name}
    if (key := (kernel._op, *kernel._revisions)) not in _FIGURES:
        _FIGURES[key] = {"id": kernel.id, "lds_bytes": kernel.lds_bytes, "block_size": kernel.block_size}
    return own | _FIGURES[key] | {"line": kernel._row.span.line, "fallback": kernel._is_fallback}


def described_winner(found: Answer) -> dict[str, object] | None:
    return {**described(found.winner), **found.settings} if found.winner else None
