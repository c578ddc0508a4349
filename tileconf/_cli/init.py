import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tileconf._diagnostics import UsageError, counted
from tileconf._input.discover import DEFAULT_FOLDER
from tileconf._input.schema import table_schema
from tileconf._package import shipped

SCHEMA_FILE = "tileconf.schema.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=DEFAULT_FOLDER, help=f"where to (default: {DEFAULT_FOLDER})"
    )
    parser.add_argument("--force", action="store_true", help="replace tables that differ from the starters")


def run(arguments: Namespace) -> int:
    folder = Path(arguments.folder)
    modeline = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode()
    tables = {
        folder / path.name: modeline + path.read_bytes() for path in sorted(shipped("configs").glob("*.yaml"))
    }
    edited = [path for path, data in tables.items() if os.path.lexists(path) and path.read_bytes() != data]
    if edited and not arguments.force:
        raise UsageError(f"{edited[0]} exists and differs, so nothing was written; --force replaces it")
    _write_all(folder, tables | {folder / SCHEMA_FILE: table_schema().encode()})
    paths = "" if arguments.folder == DEFAULT_FOLDER else f"{shlex.quote(arguments.folder)} "
    print(f"wrote {counted(len(tables), 'table file')} and their schema to {folder}")
    print(f"next: keep the files that you need, then run `tileconf build {paths}-o gen`")
    return 0


def _write_all(folder: Path, files: dict[Path, bytes]) -> None:
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for path, draft in drafts.items():
                draft.write_bytes(files[path])
            for path, draft in drafts.items():
                draft.replace(path)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {folder}: {error.strerror}") from None
