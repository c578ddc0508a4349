"""`tileconf diff`: says which kernels and which problems a change to the tables affects."""

import sys
from argparse import ArgumentParser, Namespace

from tileconf._base.diagnostics import Kind
from tileconf._cli import common, formats
from tileconf._compiler.check.tables import Report
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.as_text import text_lines
from tileconf._views.diff.tables import compare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a file or folder, before the change")
    parser.add_argument("new", metavar="NEW", help="a file or folder, after it")
    common.add_table_arguments(parser, with_paths=False)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if there is a difference")


def run(arguments: Namespace) -> int:
    paths = arguments.old, arguments.new
    old, new = (common.check_tables(Namespace(**vars(arguments), paths=[path])) for path in paths)
    unreadable = [side for side in (old, new) if _print_errors(side, only_unreadable=True)]
    if unreadable:
        print("tileconf: nothing was compared, as rows that cannot be read would seem gone", file=sys.stderr)
        return common.EXIT_FAULT
    # The old errors may be what the change mends.
    if not old.ok:
        print(
            f"tileconf: note: {arguments.old} has errors, and its refused rows take no problem",
            file=sys.stderr,
        )
    _print_errors(new, only_unreadable=False)
    changes = compare(old, new)
    print(as_json(changes) if arguments.format == "json" else "\n".join(text_lines(changes)))
    return common.EXIT_FAULT if not new.ok or (changes and arguments.exit_code) else 0


def _print_errors(report: Report, *, only_unreadable: bool) -> bool:
    errors = [
        each
        for each in report.diagnostics
        if each.severity == "error"
        and (not only_unreadable or each.kind == Kind.INPUT or each.code == "table-conflict")
    ]
    formats.print_diagnostics(Report(report._files, [], errors), sys.stderr)
    return bool(errors)
