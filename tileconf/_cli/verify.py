"""`tileconf verify`: compiles or runs the kernels, and compares the result with the prediction."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from tileconf._api import check
from tileconf._base.diagnostics import Kind, UsageError, counted
from tileconf._ck.revisions import DECLARED, DEFAULT_REVISIONS, nearest_declared
from tileconf._ck.tree import CkTree, include_folder
from tileconf._cli import common, formats, runner_options
from tileconf._cli.compiling import add_compile_arguments, count
from tileconf._cli.main import EXIT_USAGE
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Report
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._compiler.load.ck_choice import choose_ck
from tileconf._verify import comparison
from tileconf._verify import formats as result_formats
from tileconf._verify.comparison import Result, Status
from tileconf._verify.progress import Progress
from tileconf._verify.runner import Runner
from tileconf._verify.selection import reason_to_skip, sample
from tileconf._verify.toolchain import Toolchain
from tileconf._verify.verification import verify_kernels


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser, with_ck=False)
    add = parser.add_argument
    add("--ck", required=True, metavar="DIR", help="the Composable Kernel to compile against")
    common.add_facts_argument(parser)
    add("--refused", action="store_true", help="also compile the kernels that `check` refuses")
    add("--run", action="store_true", help="also execute the kernels on the CPU, and check their results")
    add("--run-only", action="store_true", help="execute them without compiling them for the GPU")
    add("--sample", type=count, metavar="N", help="only N kernels, drawn at random")
    add("--seed", type=int, metavar="S", help="for --sample (default: 0)")
    runner_options.add_arguments(parser)
    add_compile_arguments(parser)
    add(
        "--flag",
        action="append",
        default=[],
        metavar="FLAG",
        help="a compiler flag of your build's, over tileconf's own, as in --flag=-DTILECONF_NO_SPLIT_K",
    )
    add("--format", choices=("text", "json"), default="text")


def run(arguments: Namespace) -> int:
    runner_options.require_posix("verify")
    if arguments.seed is not None and arguments.sample is None:
        raise UsageError("--seed needs --sample")
    progress = Progress(sys.stderr)
    tree = inspect_ck(arguments, progress)
    report = check(common.load_tables(arguments), ck=tree.revision, targets=arguments.targets)
    malformed = [each for each in report.diagnostics if each.kind == Kind.INPUT and each.severity == "error"]
    formats.print_diagnostics(Report(report._files, [], malformed), sys.stderr)
    kernels, skipped = _select(report, tree, arguments, progress)
    options = BuildOptions.asked(arguments.bundle_size, arguments.inline_all, arguments.flag)

    with runner_options.runner(arguments, tree.include, progress, options) as runner:
        results = _results(kernels, skipped, runner, arguments)
    toolchain = runner.toolchain

    if arguments.format == "json":
        print(_as_json(report, results, tree, toolchain))
    else:
        print(f"CK {tree.revision}, {toolchain.version}")
        print("\n".join(result_formats.text_lines(results)))
        if malformed:
            print("the tables have input errors, and rows with one were left out")
    statuses = comparison.statuses(results)
    if malformed or Status.DISAGREE in statuses:
        return common.EXIT_FAULT
    return EXIT_USAGE if Status.NO_VERDICT in statuses else 0


def _results(
    kernels: Sequence[Kernel], skipped: dict[Kernel, str], runner: Runner, arguments: Namespace
) -> list[Result]:
    if not (arguments.run or arguments.run_only):
        return verify_kernels(kernels, skipped, runner, refused_too=arguments.refused)
    from tileconf._verify.emulator import running

    if arguments.scheduler is None:
        running.require_host()
    if arguments.run_only:
        results = running.uncompiled(kernels, skipped, runner)
    else:
        results = verify_kernels(kernels, skipped, runner, refused_too=arguments.refused)
    return running.run_kernels(results, runner, arguments.cache if arguments.scheduler is None else None)


def inspect_ck(arguments: Namespace, progress: Progress) -> CkTree:
    folder = arguments.ck
    if (include := include_folder(folder)) is None:
        raise UsageError(f"--ck {folder}: verify needs a folder with include/ck_tile/core.hpp")
    if not os.path.exists(os.path.join(include, "ck_tile/ops/gemm.hpp")) and not arguments.ck_facts:
        assumed = DEFAULT_REVISIONS[0]  # The compiler has the last word on such a part of a tree.
        progress.note(f"tileconf: does not know the CK headers in {folder}; predicting for {assumed}")
        return CkTree(include, assumed, {})
    chosen = choose_ck(include if folder in DECLARED else folder, arguments.ck_facts)
    return CkTree(include, chosen.revision, chosen.sources)


def _select(
    report: Report, tree: CkTree, arguments: Namespace, progress: Progress
) -> tuple[Sequence[Kernel], dict[Kernel, str]]:
    running = arguments.run or arguments.run_only
    skipped = {
        kernel: reason
        for kernel in report.kernels
        if (reason := reason_to_skip(kernel, tree.revision, refused_too=arguments.refused, running=running))
    }
    if arguments.sample is None:
        return report.kernels, skipped
    eligible = [kernel for kernel in report.kernels if kernel not in skipped]
    if not eligible:  # Then the reasons are all that there is to tell.
        return report.kernels, skipped
    drawn = sample(eligible, arguments.sample, arguments.seed or 0)
    others = f"; {len(skipped)} more would be skipped" if skipped else ""
    progress.note(f"tileconf: drew {len(drawn)} of {counted(len(eligible), 'kernel')}{others}")
    return drawn, {}


def _as_json(report: Report, results: Sequence[Result], tree: CkTree, toolchain: Toolchain) -> str:
    checked = formats.json_fields(report)
    is_known = tree.revision in DECLARED and bool(tree.sources)
    entries = dict(zip(report.kernels, checked["kernels"], strict=True))
    return json.dumps(
        checked
        | {
            "kernels": [entries[result.kernel] | result_formats.json_fields(result) for result in results],
            "ck": {"revision": nearest_declared(tree.revision), "known": is_known},
            "compiler": {"path": toolchain.compiler, "version": toolchain.version},
            "summary": result_formats.counts(results),
        }
        | result_formats.evidence_counts(results)
    )
