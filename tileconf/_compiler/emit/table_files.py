"""Names one table's headers, and gives their text."""

from collections.abc import Iterator

from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.kernel_files import distinct_kernels
from tileconf._compiler.emit.table_headers import TableHeaders


def header_path(table: Table) -> str:
    return f"include/tileconf/tables/{table.name}.hpp"


def launch_header_path(table: Table) -> str:
    return f"include/tileconf/launch/{table.name}.hpp"


def table_files(table: Table) -> Iterator[tuple[str, str]]:
    kernels = distinct_kernels(table)
    headers = TableHeaders(table)
    yield header_path(table), headers.lookup()
    yield f"include/tileconf/kernels/{table.name}.hpp", headers.declarations(kernels)
    yield launch_header_path(table), headers.launch()
