"""`tileconf schema`: prints the JSON Schema of a table."""

from argparse import Namespace

from tileconf._compiler.load.schema import table_schema


def run(arguments: Namespace) -> int:
    print(table_schema(), end="")
    return 0
