"""`tileconf emulate`: builds a HIP program and the tables' kernels into an executable for the CPU."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._ck.tree import include_folder
from tileconf._cli import common, formats, runner_options, saving
from tileconf._cli.compiling import add_bundle_arguments
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._verify.emulator.running import require_host
from tileconf._verify.local_pool import LocalPool
from tileconf._verify.progress import Progress
from tileconf._verify.standalone.executable import build_executable
from tileconf._verify.standalone.plan import Wishes
from tileconf._verify.toolchain import find_compiler, inspect_toolchain

_ELF = b"\x7fELF"


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser, with_ck=False)
    add = parser.add_argument
    add("--ck", required=True, metavar="DIR", help="the Composable Kernel to compile against")
    common.add_facts_argument(parser)
    add("--source", action="append", required=True, metavar="FILE", help="a HIP or C++ file of the program")
    add("-I", dest="include", action="append", default=[], metavar="DIR", help="a folder of its headers")
    add("--flag", action="append", default=[], metavar="FLAG", help="a compiler flag, as in --flag=-DNAME=1")
    add("--ck-api", action="store_true", help="also define CK's own functions, as `build --ck-api` does")
    add("--only", action="append", default=[], metavar="PATTERN", help="compile only the kernels so named")
    add("-o", "--output", required=True, type=Path, metavar="PROGRAM", help="the executable to write")
    add("--force", action="store_true", help="replace PROGRAM even if it is no executable")
    runner_options.add_arguments(parser, with_cluster=False)
    add_bundle_arguments(parser)


def run(arguments: Namespace) -> int:
    require_host("emulate")
    output: Path = arguments.output
    saving.refuse_standard_output(str(output))
    saving.refuse_existing([output], force=arguments.force or _is_executable(output))
    _require_inputs(arguments)
    if (include := include_folder(arguments.ck)) is None:
        raise UsageError(f"--ck {arguments.ck}: emulate needs a folder with include/ck_tile/core.hpp")
    arguments.ck = include  # A folder may be named like a revision.
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    if not report.ok:
        print(f"{formats.summary(report)}; nothing was built", file=sys.stderr)
        return common.EXIT_FAULT

    options = BuildOptions.asked(arguments.bundle_size, False, arguments.flag)._replace(
        ck_api=arguments.ck_api
    )
    wishes = Wishes(arguments.source, arguments.include, arguments.flag, arguments.only, options)
    progress = Progress(sys.stderr)
    with runner_options.termination_as_interrupt():
        toolchain = inspect_toolchain(find_compiler(arguments.compiler), include, arguments.timeout)
        with closing(LocalPool(toolchain, arguments.timeout, arguments.jobs, progress)) as pool:
            program = build_executable(report._tables, wishes, arguments.cache, pool, progress)
    saving.save({output: program})
    mode = output.stat().st_mode
    output.chmod(mode | (mode & 0o444) >> 2)  # Whoever may read it may run it.
    print(f"wrote {output}")
    return 0


def _require_inputs(arguments: Namespace) -> None:
    for path in arguments.source:
        if not os.path.isfile(path):
            raise UsageError(f"--source {path}: no such file")
    for path in arguments.include:
        if not os.path.isdir(path):
            raise UsageError(f"-I {path}: no such folder")


def _is_executable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_ELF)) == _ELF
