"""`tileconf export`: writes the legal kernels in the files of the tool that benchmarks them."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tileconf._base.diagnostics import UsageError, counted
from tileconf._cli import common, formats, saving
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.exporter import Exporter, Key, Request
from tileconf._ops.registry import OP_NAMES, find_op

_EXPORTERS = {name: exporter for name in OP_NAMES if (exporter := find_op(name).exporter)}
_OPS = {form: op for op, exporter in _EXPORTERS.items() for form in exporter.suffixes}
_SUFFIXES = {form: _EXPORTERS[op].suffixes[form] for form, op in _OPS.items()}
_FORMS = {suffix: form for form, suffix in _SUFFIXES.items()}


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    common.add_key_flags(parser, "only these {}s")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a folder, or one .json, .txt or .csv file"
    )
    parser.add_argument(
        "--format",
        choices=_SUFFIXES,
        help="JSON sweeps, kernel lists, or AITER's tuned CSVs (default: by OUT, else by the tables' op)",
    )
    parser.add_argument(
        "--superset",
        action="store_true",
        help="one JSON product that holds the kernels, and other points too",
    )
    parser.add_argument(
        "--instances",
        action="append",
        default=[],
        metavar="FILE.py",
        help="one of AITER's lists of instances, which gives the CSV its kernelIds",
    )
    parser.add_argument("--force", action="store_true", help="replace an earlier export")


def run(arguments: Namespace) -> int:
    saving.refuse_standard_output(arguments.output)
    out = Path(arguments.output)
    dtypes, layouts = common.key_flags(arguments)
    report = common.check_tables(arguments)
    ops = {kernel.op for kernel in report.kernels}
    usual = min(_OPS, key=lambda form: _OPS[form] not in ops)
    form = arguments.format or _FORMS.get(out.suffix.lower(), usual)
    is_file = out.suffix.lower() in _SUFFIXES.values() and not out.is_dir()
    if is_file and out.suffix.lower() != _SUFFIXES[form]:
        raise UsageError(f"-o {out}: --format {form} writes a {_SUFFIXES[form]} file, or a folder")
    if arguments.superset and form != "json":
        raise UsageError(
            f"--superset is for JSON; a {'kernel list' if form == 'list' else 'CSV'} is always exact"
        )
    if arguments.instances and form != "csv":
        raise UsageError("--instances is for --format csv")
    formats.print_diagnostics(report, sys.stderr)
    exporter = _EXPORTERS[_OPS[form]]
    kernels = [
        each
        for each in report.kernels
        if each.op != _OPS[form] or _is_asked(exporter, each._config, dtypes, layouts)
    ]
    configs = _select(kernels, form)
    if not configs:
        print("tileconf: no legal GEMM kernel to export; nothing was written", file=sys.stderr)
        if len(kernels) < len(report.kernels):
            passed_over = counted(len(report.kernels) - len(kernels), "kernel")
            print(f"tileconf: note: --dtype or --layout left out {passed_over}", file=sys.stderr)
        return common.EXIT_FAULT
    taken = (each for each in kernels if each.op == _OPS[form] and not _is_unwanted_pool(exporter, each))
    rows = [(each._config, each._when) for each in taken if each.legal]
    request = Request(out, form, is_file, arguments.superset, rows, arguments.instances)
    files, stale, note = exporter.export(configs, request)
    saving.refuse_existing([*files, *stale], force=arguments.force)
    saving.save({path: text for path, (text, _) in files.items()})
    for path in stale:
        path.unlink()
    for path, (_, summary) in files.items():
        print(f"{path}: {summary}")
    for line in note.splitlines():
        print(f"tileconf: note: {line}", file=sys.stderr)
    return 0 if report.ok else common.EXIT_FAULT


def _is_asked(
    exporter: Exporter[Any], config: Any, dtypes: tuple[str, ...], layouts: tuple[str, ...]
) -> bool:
    return (not dtypes or exporter.has_dtype(config, dtypes)) and (not layouts or config.layout in layouts)


def _is_unwanted_pool(exporter: Exporter[Any], kernel: Kernel) -> bool:
    return not exporter.takes_pools and kernel._row.file.usage == "candidates"


def _select(kernels: Iterable[Kernel], form: str) -> dict[Key, list[Any]]:
    """The kernels that the format can state. Warns of the others, and of those that will not be built."""
    exporter = _EXPORTERS[_OPS[form]]
    configs: dict[Key, dict[Any, None]] = {}
    warned: dict[tuple[str, str, str], list[Kernel]] = {}
    for kernel in kernels:
        config = kernel._op.canonical(kernel._config)
        if kernel.op != _OPS[form]:
            reason = f"{exporter.consumer} has no {kernel.op} kernel"
        elif _is_unwanted_pool(exporter, kernel):
            reason = f"{exporter.consumer} names one kernel for a shape, and candidates are in no order"
        elif kernel.legal:
            reason = exporter.dispatch_obstacle(config, kernel._when) or exporter.obstacle(config, form)
        else:
            reason = "the rules refuse it"
        if reason:
            warned.setdefault((kernel.file, "not-exported", f"left out: {reason}"), []).append(kernel)
            continue
        configs.setdefault(Key(kernel.target, kernel.dtype, str(config.layout)), {})[config] = None
        if caveat := exporter.caveat(config):
            warned.setdefault((kernel.file, "not-built", f"written, but {caveat}"), []).append(kernel)
    for (file, code, reason), some in warned.items():
        lines = list(dict.fromkeys(str(kernel._row.span.line) for kernel in some))
        where = f" (lines {', '.join(lines)})" if len(lines) > 1 else ""
        message = f"{counted(len(some), 'kernel')} {reason}{where}"
        place = f"{file}:{lines[0]}:{some[0]._row.span.column}"
        print(f"{place}: warning[{code}]: {message}", file=sys.stderr)
    return {key: list(each) for key, each in configs.items()}
