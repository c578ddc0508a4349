"""`tileconf diff`: says what a change to the tables means for kernels and dispatch."""

import sys
from argparse import ArgumentParser, Namespace

from tileconf._api import Tables
from tileconf._base.diagnostics import Diagnostic, Kind, UsageError
from tileconf._cli import common, formats
from tileconf._compiler.check.tables import Report
from tileconf._compiler.load.discover import DEFAULT_FOLDER
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.as_text import text_lines
from tileconf._views.diff.tables import compare


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] OLD NEW\n       %(prog)s [options] --base REV [PATH ...]"
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"a file or folder: OLD and NEW, or with --base those to compare (default: {DEFAULT_FOLDER})",
    )
    parser.add_argument("--base", metavar="REV", help="compare the working tree with this git revision")
    common.add_table_arguments(parser, with_paths=False)
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if there is a difference")


def run(arguments: Namespace) -> int:
    old, new = (common.check_tables(arguments, tables) for tables in _load(arguments))
    if unreadable := [each for side in (old, new) for each in _print_errors(side, only_unreadable=True)]:
        print("tileconf: nothing was compared, as rows that cannot be read would seem gone", file=sys.stderr)
        if arguments.format == "markdown":
            from tileconf._views.diff.as_markdown import not_compared_lines

            print("\n".join(not_compared_lines(unreadable)))
        return common.EXIT_FAULT
    # The old errors may be what the change mends.
    if not old.ok:
        name = arguments.base or arguments.paths[0]
        print(f"tileconf: note: {name} has errors, and its refused rows take no problem", file=sys.stderr)
    errors = _print_errors(new, only_unreadable=False)
    changes = compare(old, new)
    if arguments.format == "markdown":
        from tileconf._views.diff.as_markdown import markdown_lines
        from tileconf._views.diff.rebuild import rebuild

        print(
            "\n".join(markdown_lines(changes, errors, None if errors else rebuild(old._tables, new._tables)))
        )
    else:
        print(as_json(changes) if arguments.format == "json" else "\n".join(text_lines(changes)))
    return common.EXIT_FAULT if errors or (changes and arguments.exit_code) else 0


def _load(arguments: Namespace) -> list[Tables]:
    """The old side and the new."""
    if arguments.base is None and len(arguments.paths) != 2:
        raise UsageError("diff takes two paths, OLD and NEW; or --base REV, to compare with a git revision")
    with common.lasting_objects():
        if arguments.base is None:
            sides = (Namespace(**vars(arguments) | {"paths": [path]}) for path in arguments.paths)
            return list(map(common.load_tables, sides))
        from tileconf._views.diff.revision import load_both

        options = {"only_tables": arguments.only_tables, "whole_tables": arguments.whole_tables}
        return list(map(Tables, load_both(arguments.base, arguments.paths or [DEFAULT_FOLDER], **options)))


def _print_errors(report: Report, *, only_unreadable: bool) -> list[Diagnostic]:
    errors = [
        each
        for each in report.diagnostics
        if each.severity == "error"
        and (not only_unreadable or each.kind == Kind.INPUT or each.code == "table-conflict")
    ]
    formats.print_diagnostics(Report(report._files, [], errors), sys.stderr)
    return errors
