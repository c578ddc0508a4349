"""Works out how many compilers the cores and memory of this machine, container or batch job allow."""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

# docs/guides/verify.md has the measured peaks.
BYTES_PER_COMPILE = 2 << 30

# Limit, use, and the page cache in that use which the kernel gives back first: cgroup v2, then v1.
_MEMORY_FILES = (
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def compiles_for_cores(root: Path = Path("/")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _cgroups(root, "cpu"):
        words = _text(group / "cpu.max").split() or [
            _text(group / name).strip() for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")
        ]
        if all(word.isdigit() for word in words):
            quota, period = map(int, words)
            cores = min(cores, math.ceil(quota / period))
    return cores


def compiles_for_memory(root: Path = Path("/")) -> int:
    """At least one."""
    available = _number(root / "proc/meminfo", "MemAvailable:")
    free = available * 1024 if available is not None else _physical_bytes() // 2
    for group in _cgroups(root, "memory"):
        for limit_file, use_file, reclaimable in _MEMORY_FILES:
            if (limit := _number(group / limit_file)) is not None:
                used = (_number(group / use_file) or 0) - (_number(group / "memory.stat", reclaimable) or 0)
                free = min(free, limit - used)
    return max(1, free // BYTES_PER_COMPILE)


def _physical_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _cgroups(root: Path, controller: str) -> Iterator[Path]:
    """Ours and those above it, since each one's limit holds."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = Path(name.lstrip("/"))
            yield from (root / "sys/fs/cgroup" / controllers / each for each in (own, *own.parents))


def _number(path: Path, label: str = "") -> int | None:
    found = re.search(rf"^{label}\s*(\d+)", _text(path), re.M)
    return int(found[1]) if found else None


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
