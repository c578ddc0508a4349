"""`tileconf check`: reports the faults of tables, and with --fix mends those that it can."""

import json
import sys
from argparse import ArgumentParser, Namespace

from tileconf._base.diagnostics import UsageError
from tileconf._cli import common, formats


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--fix", action="store_true", help="apply the fixes of refused rows to their files")
    parser.add_argument("--diff", action="store_true", help="with --fix: print a patch, and write nothing")


def run(arguments: Namespace) -> int:
    try:
        return _check(arguments)
    except UsageError as error:
        raise UsageError(formats.inert(str(error))) from None


def _check(arguments: Namespace) -> int:
    report = common.check_tables(arguments)
    stream, fixes = sys.stdout, None
    if arguments.fix or arguments.diff:
        from tileconf._cli.fix import FixRun

        fixes = FixRun(report, arguments)
        report, stream = fixes.report, fixes.stream
    if arguments.format == "json":
        print(json.dumps(formats.json_fields(report) | (fixes.json_fields() if fixes else {})), file=stream)
    else:
        lines = [*(fixes.lines() if fixes else ())]
        if arguments.format == "github":
            lines += formats.annotations(report)
        stream.writelines(f"{line}\n" for line in lines)
        if arguments.format == "text":
            formats.print_diagnostics(report, stream)
        formats.print_sweeps(report, stream)
        print(*(fixes.summary() if fixes else ()), formats.summary(report), sep="\n", file=stream)
    return common.EXIT_FAULT if common.fails(report, strict=arguments.strict) else 0
