"""Which kernels Tile Engine's files can state, and why they cannot state the others."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from tileconf._base.diagnostics import counted
from tileconf._base.vocabulary import usual_c_type
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.gemm.config import NATIVE, GemmConfig, is_stream_k


class Key(NamedTuple):
    """What Tile Engine takes from its command line."""

    target: str
    dtype: str
    layout: str


class Selection(NamedTuple):
    configs: dict[Key, list[GemmConfig]]
    warnings: list[str]


def select(
    kernels: Iterable[Kernel], dtypes: Collection[str], layouts: Collection[str], *, as_list: bool
) -> Selection:
    configs: dict[Key, dict[GemmConfig, None]] = {}
    left_out: dict[tuple[str, str], list[Kernel]] = {}
    for kernel in kernels:
        if kernel.op != "gemm":
            reason = f"Tile Engine's GEMM benchmark has no {kernel.op} kernel"
        elif (dtypes and kernel._config.dtype.a not in dtypes) or (
            layouts and kernel._config.layout not in layouts
        ):
            continue
        else:
            config = kernel._op.canonical(kernel._config)
            reason = _obstacle(config, as_list=as_list) if kernel.legal else "the rules refuse it"
        if reason:
            left_out.setdefault((kernel.file, reason), []).append(kernel)
        else:
            configs.setdefault(Key(kernel.target, kernel.dtype, str(config.layout)), {})[config] = None
    warnings = [_warning(reason, some) for (_, reason), some in left_out.items()]
    return Selection({key: list(each) for key, each in configs.items()}, warnings)


def _obstacle(config: GemmConfig, *, as_list: bool) -> str:
    if config.dtype.a != config.dtype.b or config.dtype.c != usual_c_type(config.dtype.a):
        return "Tile Engine takes one type for A and B, and derives C's"
    if as_list and (is_stream_k(config) or config.vector != NATIVE):
        return "a kernel list has no Stream-K and no vector widths; --format json has"
    if config.vector != NATIVE and not all(config.pad):
        return "the dispatcher builds fixed vector widths only with `pad: true`"
    return ""


def _warning(reason: str, kernels: list[Kernel]) -> str:
    first = kernels[0]
    lines = list(dict.fromkeys(str(kernel._row.span.line) for kernel in kernels))
    where = f" (lines {', '.join(lines)})" if len(lines) > 1 else ""
    place = f"{first.file}:{first._row.span.line}:{first._row.span.column}"
    return f"{place}: warning[not-exported]: {counted(len(kernels), 'kernel')} left out: {reason}{where}"
