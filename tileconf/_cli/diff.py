"""`tileconf diff`: says what a change to the tables means for kernels and dispatch."""

import sys
from argparse import ArgumentParser, Namespace

from tileconf._api import Tables
from tileconf._base.diagnostics import Diagnostic, Kind, UsageError
from tileconf._cli import common, formats
from tileconf._compiler.check.tables import Report
from tileconf._compiler.load.ck_choice import choose_ck
from tileconf._compiler.load.discover import DEFAULT_FOLDER
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.as_text import text_lines
from tileconf._views.diff.tables import TableChange, compare


def add_arguments(parser: ArgumentParser) -> None:
    forms = ("OLD NEW", "--base REV [PATH ...]", "--old-ck REVISION|DIR --ck REVISION|DIR [PATH]")
    parser.usage = "\n       ".join(f"%(prog)s [options] {form}" for form in forms)
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"a file or folder: OLD and NEW, or with --base those to compare (default: {DEFAULT_FOLDER})",
    )
    parser.add_argument("--base", metavar="REV", help="compare the working tree with this git revision")
    common.add_table_arguments(parser, with_paths=False)
    parser.add_argument("--old-ck", metavar="REVISION|DIR", help="the old side's CK, in place of --ck")
    parser.add_argument("--old-ck-facts", metavar="FILE", help="the old side's facts, in place of --ck-facts")
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 if there is a difference")


def run(arguments: Namespace) -> int:
    old_tables, new_tables = _load(arguments)
    old = common.check_tables(_for_old_side(arguments), old_tables)
    new = common.check_tables(arguments, new_tables)
    if unreadable := [each for side in (old, new) for each in _print_errors(side, only_unreadable=True)]:
        print("tileconf: nothing was compared, as rows that cannot be read would seem gone", file=sys.stderr)
        if arguments.format == "markdown":
            from tileconf._views.diff.as_markdown import not_compared_lines

            print("\n".join(not_compared_lines(unreadable)))
        return common.EXIT_FAULT
    # The old errors may be what the change mends.
    if not old.ok:
        name = "the old side" if _has_old_ck(arguments) else arguments.base or arguments.paths[0]
        print(f"tileconf: note: {name} has errors, and its refused rows take no problem", file=sys.stderr)
    errors = _print_errors(new, only_unreadable=False)
    if doubts := [each for each in new.diagnostics if each.code == "unknown-fact"]:
        formats.print_diagnostics(Report(new._files, [], doubts), sys.stderr)
    with common.lasting_objects():
        changes = compare(old, new)
        print(_text(arguments, old, new, changes, errors))
    return common.EXIT_FAULT if errors or (changes and arguments.exit_code) else 0


def _text(
    arguments: Namespace, old: Report, new: Report, changes: list[TableChange], errors: list[Diagnostic]
) -> str:
    if arguments.format != "markdown":
        return as_json(changes) if arguments.format == "json" else "\n".join(text_lines(changes))
    from tileconf._views.diff.as_markdown import markdown_lines
    from tileconf._views.diff.rebuild import rebuild

    built = [] if _has_old_ck(arguments) else old._tables  # Nothing that another CK built can be kept.
    return "\n".join(markdown_lines(changes, errors, None if errors else rebuild(built, new._tables)))


def _has_old_ck(arguments: Namespace) -> bool:
    return arguments.old_ck is not None or arguments.old_ck_facts is not None


def _for_old_side(arguments: Namespace) -> Namespace:
    if not _has_old_ck(arguments):
        return arguments
    revision = choose_ck(arguments.old_ck, arguments.old_ck_facts, flag="--old-ck").revision
    return Namespace(**vars(arguments) | {"ck": revision, "ck_facts": None})


def _load(arguments: Namespace) -> list[Tables]:
    """The old side and the new."""
    if arguments.base is None and len(arguments.paths) < 2 and _has_old_ck(arguments):
        return [common.load_tables(arguments)] * 2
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
