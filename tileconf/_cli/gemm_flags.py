"""--dtype and --layout, which `import` and `export` share."""

from argparse import ArgumentParser, Namespace
from typing import TypeVar

from tileconf._base import readers
from tileconf._base.diagnostics import UsageError
from tileconf._base.readers import Invalid, Reader
from tileconf._ops.fields import DTYPE
from tileconf._ops.gemm.config import Layout

T = TypeVar("T")


def add_gemm_flags(parser: ArgumentParser, meaning: str) -> None:
    for name in ("dtype", "layout"):
        parser.add_argument(f"--{name}", action="append", metavar="LIST", help=meaning.format(name))


def gemm_flags(arguments: Namespace) -> tuple[tuple[str, ...], tuple[str, ...]]:
    dtypes = flag("dtype", readers.one_or_more(DTYPE), arguments.dtype)
    layouts = flag("layout", readers.one_or_more(readers.member("layout", Layout)), arguments.layout)
    return tuple(map(str, dtypes or ())), tuple(map(str, layouts or ()))


def flag(name: str, reader: Reader[T], values: list[str] | None) -> T | None:
    try:
        return reader.read(",".join(values)) if values else None
    except Invalid as error:
        raise UsageError(f"--{name}: {'; '.join(map(str, error.each()))}") from None
