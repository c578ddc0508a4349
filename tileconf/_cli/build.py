"""`tileconf build`: checks the tables, then writes the headers and kernel sources."""

import os
import sys
from argparse import ArgumentParser, Namespace

from tileconf._api import write_outputs
from tileconf._base.diagnostics import UsageError, counted
from tileconf._cli import common, formats, saving
from tileconf._cli.compiling import add_compile_arguments

_MOST_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the output folder")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if OUT is not current")
    parser.add_argument(
        "--exit-code", action="store_true", help="write, and exit with 1 if OUT was not current"
    )
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--ck-api", action="store_true", help="also write OUT/ck_api/, to replace generate.py's API files"
    )
    add_compile_arguments(parser)


def run(arguments: Namespace) -> int:
    out = arguments.output
    if not out:
        raise UsageError("-o needs a folder, and was given an empty name")
    saving.refuse_standard_output(out)
    report = common.check_tables(arguments)
    formats.print_diagnostics(report, sys.stderr)
    formats.print_sweeps(report, sys.stderr)
    if common.fails(report, strict=arguments.strict):
        print(f"{formats.summary(report)}; {out} is unchanged", file=sys.stderr)
        return common.EXIT_FAULT
    with common.lasting_objects():
        result = write_outputs(
            report,
            out,
            check_only=arguments.check,
            bundle_size=arguments.bundle_size,
            inline_all=arguments.inline_all,
            ck_api=arguments.ck_api,
        )
    drift = [
        ("stale" if os.path.exists(os.path.join(out, path)) else "missing", path) for path in result.written
    ]
    drift += [("obsolete", path) for path in result.removed]
    if not drift:
        print(f"{out} is current")
    elif not arguments.check:
        print(f"{out}: wrote {counted(len(result.written), 'file')}, removed {len(result.removed)}")
    else:
        for state, path in drift[:_MOST_LISTED]:
            print(f"{state}: {os.path.join(out, path)}")
        print(f"{out} is out of date in {counted(len(drift), 'file')}; run `tileconf build` without --check")
    return common.EXIT_FAULT if drift and (arguments.check or arguments.exit_code) else 0
