"""Lists every file that `build` writes. Each is made when the writer asks for it, to save memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.ck_api import api_source, api_tables
from tileconf._compiler.emit.compile_fail import compile_fail_cases
from tileconf._compiler.emit.kernel_files import BuildOptions, kernel_files, table_bundles
from tileconf._compiler.emit.listings import manifest, sources_cmake
from tileconf._compiler.emit.ownership import MANIFEST, banner
from tileconf._compiler.emit.rule_headers import shared_headers
from tileconf._compiler.emit.table_files import table_files
from tileconf._compiler.emit.writer import Content


def outputs(tables: Sequence[Table], options: BuildOptions) -> Iterator[tuple[str, Content]]:
    """Paths and contents, in an order in which a file comes after those that it needs."""
    tables = sorted(tables, key=lambda table: table.name)
    apis = api_tables(tables) if options.ck_api else {}
    bundles = [bundle for table in tables for bundle in table_bundles(table, options)]
    cases = dict(compile_fail_cases(tables))

    def sources() -> Iterator[tuple[str, str]]:
        yield from shared_headers()
        yield from chain.from_iterable(map(table_files, tables))
        yield from chain.from_iterable(kernel_files(bundle, options) for bundle in bundles)
        yield from ((path, api_source(table)) for path, table in apis.items())
        yield from cases.items()
        yield "sources.cmake", sources_cmake(bundles, options, list(apis), list(cases))

    paths = []
    for path, text in sources():
        paths.append(path)
        yield path, f"{banner(path)}\n{text}".encode()
    yield MANIFEST, partial(manifest, tables, bundles, options, apis, list(cases), sorted(paths))
