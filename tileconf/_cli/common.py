"""Declares the flags that several commands share, and loads and checks the tables that they name."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tileconf._api import Tables, check
from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.readers import Invalid, Reader, one_or_more
from tileconf._base.vocabulary import DataType
from tileconf._ck.revisions import DECLARED
from tileconf._compiler.check.tables import Report
from tileconf._compiler.load.discover import DEFAULT_FOLDER, load_files
from tileconf._ops.fields import TARGETS, dtype_reader
from tileconf._ops.registry import OP_NAMES, find_op

EXIT_FAULT = 1


def add_table_arguments(parser: ArgumentParser, *, with_ck: bool = True, with_paths: bool = True) -> None:
    if with_paths:
        parser.add_argument(
            "paths", nargs="*", metavar="PATH", help=f"a file or folder (default: {DEFAULT_FOLDER})"
        )
    if with_ck:
        add_ck_arguments(parser, "judge")
    parser.add_argument(
        "--targets", action="append", metavar="LIST", help="only these targets, such as gfx9,gfx950"
    )
    parser.add_argument(
        "--only-tables", action="store_true", help="pass over YAML files with no `tileconf:` key"
    )
    parser.add_argument(
        "--whole-tables", action="store_true", help="also read the nearby files of the tables that PATH names"
    )


def add_key_flags(parser: ArgumentParser, meaning: str) -> None:
    for name in ("dtype", "layout"):
        parser.add_argument(f"--{name}", action="append", metavar="LIST", help=meaning.format(name))


def key_flags(arguments: Namespace) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values of --dtype and --layout."""
    layout = next(filter(None, (find_op(name).fields.readers().get("layout") for name in OP_NAMES)))
    dtypes = list_flag("dtype", one_or_more(dtype_reader(list(DataType))), arguments.dtype)
    return tuple(map(str, dtypes)), tuple(map(str, list_flag("layout", layout, arguments.layout)))


def list_flag(name: str, reader: Reader[Any], values: list[str] | None) -> Any:
    try:
        return reader.read(",".join(values)) if values else ()
    except Invalid as error:
        raise UsageError(f"--{name}: {'; '.join(map(str, error.each()))}") from None


def add_ck_arguments(parser: ArgumentParser, verb: str) -> None:
    revisions = ", ".join(sorted(DECLARED))
    parser.add_argument(
        "--ck", metavar="REVISION|DIR", help=f"{verb} for {revisions}, or the CK in this folder"
    )
    add_facts_argument(parser)


def add_facts_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--ck-facts", metavar="FILE", help="a CK tree's facts, from `tileconf calibrate`")


def load_tables(arguments: Namespace) -> Tables:
    paths = arguments.paths or [DEFAULT_FOLDER]
    return Tables(load_files(paths, only_tables=arguments.only_tables, whole_tables=arguments.whole_tables))


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For work that makes millions of objects and keeps them, so that looking for garbage is wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def check_for(arguments: Namespace, tables: Tables, targets: list[str] | None) -> Report:
    """For the CK that the arguments name."""
    return check(tables, ck=arguments.ck, ck_facts=arguments.ck_facts, targets=targets)


def check_tables(arguments: Namespace, tables: Tables | None = None) -> Report:
    with lasting_objects():
        report = check_for(arguments, tables or load_tables(arguments), arguments.targets)
    if arguments.targets and report.ok:
        present = {kernel.target for table in report._tables for kernel in table.listed}
        present.update(target for sweep in report._sweeps for target in sweep.targets_in(sweep.alive))
        if absent := [each for each in TARGETS.read(",".join(arguments.targets)) if each not in present]:
            print(f"tileconf: note: the tables have no row for {listing(absent)}", file=sys.stderr)
    return report


def fails(report: Report, *, strict: bool) -> bool:
    return bool(report.diagnostics) if strict else not report.ok
