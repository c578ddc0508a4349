"""`tileconf init`: writes starter tables and their schema."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._base.diagnostics import UsageError, counted, listing
from tileconf._cli.common import list_flag
from tileconf._cli.saving import save
from tileconf._cli.starters import presets, starters
from tileconf._compiler.load.discover import DEFAULT_FOLDER
from tileconf._compiler.load.schema import table_schema
from tileconf._ops.fields import TARGETS
from tileconf._ops.registry import OP_NAMES

SCHEMA_FILE = "tileconf.schema.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=DEFAULT_FOLDER, help=f"where to (default: {DEFAULT_FOLDER})"
    )
    parser.add_argument(
        "--op", action="append", choices=OP_NAMES, help="only this op's tables; may be repeated"
    )
    parser.add_argument("--targets", action="append", metavar="LIST", help="only the rows for these targets")
    parser.add_argument(
        "--preset", choices=presets(), help="the kernels that CK's generator makes for this project"
    )
    parser.add_argument("--force", action="store_true", help="replace tables that differ from the starters")


def run(arguments: Namespace) -> int:
    folder = Path(arguments.folder)
    modeline = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
    tables = {folder / name: modeline + text for name, text in _asked_for(arguments).items()}
    edited = [
        path for path, text in tables.items() if os.path.lexists(path) and path.read_bytes() != text.encode()
    ]
    if edited and not arguments.force:
        raise UsageError(f"{edited[0]} exists and differs, so nothing was written; --force replaces it")
    save(tables | {folder / SCHEMA_FILE: table_schema()})
    paths = "" if arguments.folder == DEFAULT_FOLDER else f"{shlex.quote(arguments.folder)} "
    print(f"wrote {counted(len(tables), 'table file')} and their schema to {folder}")
    if arguments.preset:
        print(f"next: run `tileconf build {paths}--ck-api -o gen`")
    else:
        print(f"next: keep the files that you need, then run `tileconf build {paths}-o gen`")
    return 0


def _asked_for(arguments: Namespace) -> dict[str, str]:
    preset, ops = arguments.preset, arguments.op or ()
    targets = list_flag("targets", TARGETS, arguments.targets)
    lacking = [op for op in ops if not starters(preset, [op], targets)]
    lacking += [target for target in targets if not starters(preset, ops, [target])]
    if lacking:
        source = f"the preset {preset} has" if preset else "the starter tables have"
        among = " among what was asked for" if ops and targets else ""
        raise UsageError(f"{source} no row for {listing(lacking, 'or')}{among}, so nothing was written")
    return starters(preset, ops, targets)
