"""`tileconf cmake-dir`: prints the folder of the CMake package."""

from argparse import Namespace

from tileconf._base.package import PACKAGE


def run(arguments: Namespace) -> int:
    print((PACKAGE / "cmake").as_posix())
    return 0
