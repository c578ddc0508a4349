"""Declares the flags for bundles and inlining, which the commands that compile share."""

from argparse import ArgumentParser, ArgumentTypeError
from functools import partial

from tileconf._base.diagnostics import quoted
from tileconf._compiler.emit.bundles import DEFAULT_SIZE


def add_bundle_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--bundle-size",
        type=partial(count, least=0),
        metavar="N",
        help=f"at most N kernels in one compile; fewer need less memory (default: {DEFAULT_SIZE})",
    )
    add(
        "--single-files",
        dest="bundle_size",
        action="store_const",
        const=0,
        help="no bundles; the same as --bundle-size 0",
    )


def add_compile_arguments(parser: ArgumentParser) -> None:
    add_bundle_arguments(parser)
    parser.add_argument(
        "--inline-all",
        action="store_true",
        help="add CK's two inlining flags, which are slow to compile with",
    )


def count(text: str, least: int = 1) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"{quoted(text)} is not a whole number from {least} up")
    return int(text)
