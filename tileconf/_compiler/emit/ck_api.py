"""Writes the files of `build --ck-api`, which take the place of the dispatchers from CK's generate.py."""

from collections.abc import Sequence

from tileconf._base.diagnostics import UsageError, listing
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.table_headers import TableHeaders
from tileconf._ops.registry import OP_NAMES, find_op


def api_tables(tables: Sequence[Table]) -> dict[str, Table]:
    """Each file's path, and the table behind it. A program can define CK's function only once."""
    ops = [name for name in OP_NAMES if find_op(name).building.has_ck_api]
    chosen = {}
    for op in ops:
        rivals = [table for table in tables if table.op.name == op and not table.is_pool]
        if len(rivals) > 1:
            names = listing((table.name for table in rivals), "and")
            raise UsageError(
                f"--ck-api defines {op}() from one table, and there are {names}; "
                "give their files one `name`, or build only one"
            )
        if rivals:
            chosen[f"ck_api/{op}_api.cpp"] = rivals[0]
    if not chosen:
        raise UsageError(
            f"--ck-api needs a dispatch table for {listing(ops, 'or')}, and there is none; "
            "`tileconf import` makes one from CK's generator script and its list of kernels together"
        )
    return chosen


def api_source(table: Table) -> str:
    targets = TableHeaders(table).launchable()
    return render(f"{table.op.name}/templates/ck_api.cpp", table=table, targets=targets)
