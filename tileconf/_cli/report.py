"""`tileconf report`: writes one HTML page about the tables."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._cli import common, formats
from tileconf._cli.saving import refuse_existing, save
from tileconf._compiler.load.discover import DEFAULT_FOLDER
from tileconf._ops.fields import TARGETS
from tileconf._views.report.document import Origin, document
from tileconf._views.report.verified import BadResultsError, read_results


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the page, such as report.html; - is standard output",
    )
    parser.add_argument(
        "--verify",
        action="append",
        default=[],
        metavar="FILE",
        help="show these results of `verify --format json`; may be repeated",
    )


def run(arguments: Namespace) -> int:
    out = arguments.output
    if not out:
        raise UsageError("-o needs a file, and was given an empty name")
    if out != "-":
        refuse_existing([Path(out)], force=True)
    try:
        results = [read_results(path) for path in arguments.verify]
    except BadResultsError as error:
        print(error, file=sys.stderr)
        return common.EXIT_FAULT
    report = common.check_tables(arguments)
    inputs = [*arguments.verify, *(file.path for file in report._files)]
    if os.path.realpath(out) in map(os.path.realpath, inputs) or out.lower().endswith((".yaml", ".yml")):
        raise UsageError(f"-o {out}: that is the name of an input; name the page, such as report.html")
    summary = formats.summary(report)
    page = document(report, results, _origin(arguments), summary=summary)
    if out == "-":
        sys.stdout.buffer.write(page.html.encode())
    else:
        save({Path(out): page.html})
    for note in page.notes:
        print(f"tileconf: note: {note}", file=sys.stderr)
    if out == "-":
        print(summary, file=sys.stderr)
    else:
        print(f"wrote {out}; {summary}")
    return 0 if report.ok else common.EXIT_FAULT


def _origin(arguments: Namespace) -> Origin:
    paths, facts = arguments.paths or [DEFAULT_FOLDER], arguments.ck_facts
    options = [
        ("--ck", arguments.ck),
        ("--ck-facts", facts),
        *(("--targets", each) for each in arguments.targets or ()),
        *(("--verify", each) for each in arguments.verify),
    ]
    switches = {"--only-tables": arguments.only_tables, "--whole-tables": arguments.whole_tables}
    words = [*paths, *(word for pair in options if pair[1] for word in pair), *filter(switches.get, switches)]
    return Origin(
        source=", ".join(paths),
        command=shlex.join(["tileconf", "report", *words]),
        ck=", ".join(filter(None, [arguments.ck, facts and f"with the facts of {facts}"])),
        targets=common.list_flag("targets", TARGETS, arguments.targets) or None,
    )
