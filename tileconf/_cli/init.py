"""`tileconf init`: writes starter tables and their schema."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._base.diagnostics import UsageError, counted
from tileconf._base.package import shipped
from tileconf._cli.saving import save
from tileconf._compiler.load.discover import DEFAULT_FOLDER
from tileconf._compiler.load.schema import table_schema

SCHEMA_FILE = "tileconf.schema.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=DEFAULT_FOLDER, help=f"where to (default: {DEFAULT_FOLDER})"
    )
    parser.add_argument("--force", action="store_true", help="replace tables that differ from the starters")


def run(arguments: Namespace) -> int:
    folder = Path(arguments.folder)
    modeline = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
    starters = sorted(shipped("configs").glob("*.yaml"))
    tables = {folder / path.name: modeline + path.read_text(encoding="utf-8") for path in starters}
    edited = [
        path for path, text in tables.items() if os.path.lexists(path) and path.read_bytes() != text.encode()
    ]
    if edited and not arguments.force:
        raise UsageError(f"{edited[0]} exists and differs, so nothing was written; --force replaces it")
    save(tables | {folder / SCHEMA_FILE: table_schema()})
    paths = "" if arguments.folder == DEFAULT_FOLDER else f"{shlex.quote(arguments.folder)} "
    print(f"wrote {counted(len(tables), 'table file')} and their schema to {folder}")
    print(f"next: keep the files that you need, then run `tileconf build {paths}-o gen`")
    return 0
