"""Finds and loads the table files in the paths that a user names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from tileconf._base.diagnostics import UsageError
from tileconf._base.limits import MAX_FILE_BYTES
from tileconf._compiler.load.document import decode
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.registry import OP_NAMES

DEFAULT_FOLDER = "configs"
STANDARD_INPUT = "<stdin>"  # the name of a table that is read from `-`

# By text, not by parsing: a table with a syntax error is still a table, and other YAML may be unparsable.
_VERSION_KEY = r"""(?:(?:--- )?\{(?:.*,)? *"?| *"|'?)tileconf["']?[ \t]*:\s*["']?[0-9]+(?![\w.])"""
_FACTS_KEY = rb"(?:\xef\xbb\xbf)?(?:#.*\n)*ck_facts:"
_OP_KEY = rf"(?i)op:\W*(?:{'|'.join(OP_NAMES)})\b"


def load_files(
    paths: Iterable[str],
    *,
    only_tables: bool = False,
    whole_tables: bool = False,
    shown_as: Callable[[str], str] = str,
) -> list[TableFile]:
    """`only_tables` passes over other YAML; `whole_tables` adds the nearby files of the tables named.

    `shown_as` gives the name by which messages call a file.
    """
    paths = list(paths)
    files: dict[str, TableFile] = {}
    for path in paths:
        found = list(yaml_files(path)) if os.path.isdir(path) else [path]
        if not found and not only_tables:
            raise UsageError(f"{path}: no .yaml or .yml file in this folder")
        read = _read_new(found, files, only_tables, shown_as)
        # The file of --ck-facts may lie among the tables.
        files.update(pair for pair in read if found == [path] or not is_facts_file(pair[1].data))
    if whole_tables:
        names = {file.name for file in files.values() if file.name}
        nearby = sorted({other for path in paths if not os.path.isdir(path) for other in _neighbours(path)})
        files.update(pair for pair in _read_new(nearby, files, True, shown_as) if pair[1].name in names)
    return sorted(files.values(), key=lambda file: (os.path.basename(file.path), os.path.abspath(file.path)))


def _read_new(
    paths: Iterable[str], known: dict[str, TableFile], only_tables: bool, shown_as: Callable[[str], str]
) -> Iterator[tuple[str, TableFile]]:
    for path in paths:
        if (real := os.path.realpath(path)) in known:
            continue
        try:
            with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            hint = "; `tileconf init` writes starter tables" if path == DEFAULT_FOLDER else ""
            raise UsageError(f"{shown_as(path)}: {error.strerror}{hint}") from None
        if not only_tables or _is_table(data):
            yield real, TableFile(STANDARD_INPUT if path == "-" else shown_as(path), data)


def _is_table(data: bytes) -> bool:
    """It has a version at the top level; or, having lost that, an op of ours and rows."""
    lines = decode(data, "replace").split("\n")
    if any(re.match(_VERSION_KEY, line) for line in lines if "tileconf" in line):
        return True
    return any(re.match(_OP_KEY, line) for line in lines) and any(
        line.startswith(("rows:", "sweeps:")) for line in lines
    )


def is_facts_file(data: bytes) -> bool:
    return bool(re.match(_FACTS_KEY, data))


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def yaml_files(folder: str, *, recursive: bool = True) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise UsageError(f"{error.filename}: {error.strerror}")

    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if recursive and not name.startswith("."))
        for name in sorted(names):
            if is_yaml(name) and not name.startswith("."):
                yield os.path.normpath(os.path.join(parent, name))


def _neighbours(path: str) -> Iterator[str]:
    """All of the enclosing `configs` folder, or else the file's own folder."""
    parts = os.path.dirname(path).split(os.sep)
    for depth in range(len(parts), 0, -1):
        if parts[depth - 1] == DEFAULT_FOLDER:
            return yaml_files(os.sep.join(parts[:depth]))
    return yaml_files(os.path.dirname(path) or os.curdir, recursive=False)
