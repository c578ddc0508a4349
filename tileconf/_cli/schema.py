from argparse import ArgumentParser, Namespace

from tileconf._compiler.load.schema import table_schema


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(arguments: Namespace) -> int:
    print(table_schema(), end="")
    return 0
