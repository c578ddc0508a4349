"""`tileconf export`: writes the legal kernels in the files of the tool that benchmarks them."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tileconf._base.diagnostics import UsageError, counted
from tileconf._cli import common, formats, saving
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.exporter import Key, Request
from tileconf._ops.registry import OP_NAMES, find_op

_EXPORTERS = {name: exporter for name in OP_NAMES if (exporter := find_op(name).exporter)}
_OPS = {form: op for op, exporter in _EXPORTERS.items() for form in exporter.suffixes}
_SUFFIXES = {form: _EXPORTERS[op].suffixes[form] for form, op in _OPS.items()}


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    common.add_key_flags(parser, "only these {}s")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a folder, or one .json or .txt file"
    )
    parser.add_argument(
        "--format",
        choices=_SUFFIXES,
        help="JSON sweeps, or kernel lists (default: list for a .txt file, else json)",
    )
    parser.add_argument(
        "--superset",
        action="store_true",
        help="one JSON product that holds the kernels, and other points too",
    )
    parser.add_argument("--force", action="store_true", help="replace an earlier export")


def run(arguments: Namespace) -> int:
    saving.refuse_standard_output(arguments.output)
    out = Path(arguments.output)
    form = arguments.format or ("list" if out.suffix.lower() == ".txt" else "json")
    is_file = out.suffix.lower() in _SUFFIXES.values() and not out.is_dir()
    if is_file and out.suffix.lower() != _SUFFIXES[form]:
        raise UsageError(f"-o {out}: --format {form} writes a {_SUFFIXES[form]} file, or a folder")
    if arguments.superset and form == "list":
        raise UsageError("--superset is for JSON; a kernel list is always exact")
    dtypes, layouts = common.key_flags(arguments)
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    configs = _select(report.kernels, form, dtypes, layouts)
    if not configs:
        print("tileconf: no legal GEMM kernel to export; nothing was written", file=sys.stderr)
        return common.EXIT_FAULT
    request = Request(out, form, is_file, arguments.superset)
    files, stale, note = _EXPORTERS[_OPS[form]].export(configs, request)
    saving.refuse_existing([*files, *stale], force=arguments.force)
    saving.save({path: text for path, (text, _) in files.items()})
    for path in stale:
        path.unlink()
    for path, (_, summary) in files.items():
        print(f"{path}: {summary}")
    if note:
        print(f"tileconf: note: {note}", file=sys.stderr)
    return 0 if report.ok else common.EXIT_FAULT


def _select(
    kernels: Iterable[Kernel], form: str, dtypes: tuple[str, ...], layouts: tuple[str, ...]
) -> dict[Key, list[Any]]:
    """The kernels that the format can state. Warns of the others, and of those that will not be built."""
    exporter = _EXPORTERS[_OPS[form]]
    configs: dict[Key, dict[Any, None]] = {}
    warned: dict[tuple[str, str, str], list[Kernel]] = {}
    for kernel in kernels:
        config = kernel._op.canonical(kernel._config)
        if kernel.op != _OPS[form]:
            reason = f"{exporter.consumer} has no {kernel.op} kernel"
        elif (dtypes and config.dtype.a not in dtypes) or (layouts and config.layout not in layouts):
            continue
        else:
            reason = exporter.obstacle(config, form) if kernel.legal else "the rules refuse it"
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
