from argparse import ArgumentParser, Namespace

from tileconf._base.package import PACKAGE


def add_arguments(parser: ArgumentParser) -> None:
    """The command takes none."""


def run(arguments: Namespace) -> int:
    print((PACKAGE / "cmake").as_posix())
    return 0
