"""Declares the compiler, cache and cluster flags of `verify` and `calibrate`, and starts the runner."""

import math
import os
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tileconf._base.diagnostics import UsageError, quoted
from tileconf._cli.compiling import count
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._verify.cache import Cache, default_folder
from tileconf._verify.job import Pool
from tileconf._verify.local_pool import LocalPool
from tileconf._verify.progress import Progress
from tileconf._verify.runner import Runner
from tileconf._verify.toolchain import Toolchain, find_compiler, inspect_toolchain

_DEFAULT_TIMEOUT = 1800


def add_arguments(parser: ArgumentParser, *, with_cluster: bool = True) -> None:
    add = parser.add_argument
    add("--compiler", metavar="CXX", help="a HIP compiler (default: ROCm's)")
    add("-j", "--jobs", type=count, metavar="N", help="at most N compiles at a time (default: one a core)")
    if with_cluster:
        add("--scheduler", metavar="ADDRESS", help="compile on this Dask cluster")
    add("--cache", metavar="DIR", help="where results are kept (default: ~/.cache/tileconf)")
    add(
        "--timeout",
        type=_seconds,
        default=_DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for one compile or run (default: %(default)s)",
    )


def require_posix(command: str) -> None:
    if os.name != "posix":
        raise UsageError(f"{command} needs Linux or another POSIX system")


@contextmanager
def runner(arguments: Namespace, include: str, progress: Progress, options: BuildOptions) -> Iterator[Runner]:
    with termination_as_interrupt():
        toolchain = inspect_toolchain(find_compiler(arguments.compiler), include, arguments.timeout)
        cache = Cache(arguments.cache or default_folder())
        with closing(_pool(arguments, toolchain, progress)) as pool:
            try:
                yield Runner(toolchain, pool, cache, progress, options)
            except KeyboardInterrupt:
                progress.note("tileconf: interrupted; what finished is in the cache")
                raise


def _pool(arguments: Namespace, toolchain: Toolchain, progress: Progress) -> Pool:
    if arguments.scheduler is None:
        return LocalPool(toolchain, arguments.timeout, arguments.jobs, progress)
    if not arguments.scheduler.strip():
        raise UsageError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        from tileconf._verify.dask_pool import DaskPool
    except ImportError:
        raise UsageError("--scheduler needs Dask: pip install 'tileconf[dask]'") from None
    return DaskPool(arguments.scheduler, toolchain, arguments.timeout, arguments.jobs, progress)


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """The compilers have process groups of their own, so no signal that is meant for us reaches them."""
    # One that is ignored, as under nohup, stays so.
    taken = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise ArgumentTypeError(f"{quoted(text)} is not a positive number of seconds")
    return seconds
