"""`tileconf import`: turns other tools' files into a table."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._api import revision_from
from tileconf._base.diagnostics import UsageError
from tileconf._cli import common, formats, saving
from tileconf._compiler.load.cpp_names import NAME
from tileconf._exchange.importer import import_files
from tileconf._exchange.sources import SCRIPTS, read_file
from tileconf._ops.fields import TARGETS
from tileconf._ops.importer import Options
from tileconf._ops.registry import OP_NAMES

# More would bury what was left out. They are counted, and `check` prints them.
_MOST_WARNINGS_SHOWN = 5
_MARKS = {"point": ".", "comma": ","}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help=f"a JSON sweep, kernel names, {SCRIPTS}, benchmark results or AITER's tuned CSV; "
        "- is standard input",
    )
    parser.add_argument("-o", "--output", metavar="OUT.yaml", help="the table (default: standard output)")
    parser.add_argument(
        "--targets", action="append", metavar="LIST", help="the targets, where the file does not say"
    )
    common.add_key_flags(parser, "the {}s, where the file does not say")
    parser.add_argument(
        "--op", choices=OP_NAMES, help="the op to take from mixed files (default: the commonest)"
    )
    parser.add_argument("--name", help="the table's name (default: the op)")
    parser.add_argument(
        "--ck", metavar="REVISION|DIR", help="judge for this CK; a revision goes in the table"
    )
    common.add_facts_argument(parser)
    parser.add_argument(
        "--ranges", action="store_true", help="write ranges of M in place of the timed shapes"
    )
    parser.add_argument("--decimal-mark", choices=_MARKS, help="of the timings, where they leave it open")
    parser.add_argument(
        "--ignore-columns", action="append", metavar="LIST", help="headings that are not to be read"
    )
    parser.add_argument("--strict", action="store_true", help="write nothing if anything would be left out")
    parser.add_argument("--force", action="store_true", help="replace OUT.yaml")


def run(arguments: Namespace) -> int:
    options = Options(
        common.list_flag("targets", TARGETS, arguments.targets),
        *common.key_flags(arguments),
        op=arguments.op or "",
        name=common.list_flag("name", NAME, arguments.name and [arguments.name]) or "",
        ck=revision_from(arguments.ck or None, arguments.ck_facts),
        as_ranges=arguments.ranges,
        decimal_mark=_MARKS.get(arguments.decimal_mark, ""),
        ignored_columns=tuple(name for names in arguments.ignore_columns or () for name in names.split(",")),
    )
    paths = {os.path.realpath(path): path for path in arguments.files}
    out = None if arguments.output in (None, "-") else Path(arguments.output)
    if out:
        if os.path.realpath(out) in paths:
            raise UsageError(f"{out} is one of the files to import; choose another -o")
        saving.refuse_existing([out], force=arguments.force)
    ledger, errors, text, report = import_files(
        [*map(read_file, paths.values())], options, str(out or "<stdout>")
    )
    for warning in ledger.warnings():
        print(warning, file=sys.stderr)
    for error in errors:
        print(f"{error.place}: error[{error.code}]: {error}", file=sys.stderr)
    if not text or not report or (arguments.strict and ledger.has_losses):
        summary = "" if errors else f"{ledger.summary()}; "
        print(f"tileconf: {summary}nothing was written" + ", as --strict asks" * bool(text), file=sys.stderr)
        return common.EXIT_FAULT
    if out:
        saving.refuse_existing([out], force=arguments.force)
        saving.save({out: text})
    else:
        sys.stdout.write(text)
    if len(report.diagnostics) <= _MOST_WARNINGS_SHOWN:
        formats.print_diagnostics(report, sys.stderr)
    stream = sys.stdout if out else sys.stderr
    formats.print_sweeps(report, stream)
    print(ledger.summary(), file=stream)
    print(f"wrote {out}: " * bool(out) + formats.summary(report), file=stream)
    return 0
