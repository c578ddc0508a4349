"""Parses the command line, and turns every expected failure into an exit code."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from tileconf._base.diagnostics import UsageError
from tileconf._version import __version__

# Each is a module here with run(arguments) and any add_arguments(parser), imported only when asked for.
COMMANDS = {
    "check": "report every fault in the tables, and with --fix mend the refused rows",
    "build": "check, then write C++ headers, HIP kernels and compile-fail cases",
    "verify": "compile the kernels with a HIP compiler, and hold the result against the prediction",
    "emulate": "build a HIP program of yours with the tables' kernels, to run on the CPU",
    "calibrate": "run small kernels against your CK, and write its facts for --ck-facts",
    "list": "print the legal kernels' names",
    "lookup": "say which row takes one problem, and why each earlier row lost",
    "diff": "say what a change to the tables means for kernels and dispatch",
    "report": "write one HTML page of coverage, resources and sweeps",
    "import": "turn sweeps, kernel lists, tile tables and benchmark results into a table",
    "export": "write the legal kernels for Tile Engine to benchmark, or as AITER's tuned CSVs",
    "explain": "print a rule's reason and repair, a CK's facts, or why a sweep dropped a point",
    "init": "write starter tables",
    "schema": "print the JSON Schema of a table",
    "cmake-dir": "print the folder of the CMake package, for -Dtileconf_DIR",
}

_MODULES = {"cmake-dir": "cmake_dir", "import": "import_files"}

EXIT_USAGE = 2
EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tileconf",
        description="Checks tile tables for AMD GPU kernels without a compiler, and emits them as C++.",
        epilog="Exit code 0: fine. 1: the tables or outputs are at fault. 2: the call or the environment is.",
    )
    parser.add_argument("--version", action="version", version=f"tileconf {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # Without abbreviations, a new flag cannot break a call that works today.
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        if argv and argv[0] == name:
            module = import_module(f"tileconf._cli.{_MODULES.get(name, name)}")
            if hasattr(module, "add_arguments"):
                module.add_arguments(command)
            arguments = command.parse_intermixed_args(argv[1:])
            exit_code: int = module.run(arguments)
            return exit_code
    parser.parse_args(argv)
    parser.error("the command comes first")


def run() -> NoReturn:
    gc.set_threshold(200_000)  # Collections during imports would be much of a short run.
    # A closed stream reads as empty, and takes any output. In this order, each gets its own descriptor back.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        exit_code = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        exit_code = EXIT_INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        exit_code = EXIT_BROKEN_PIPE
    except (UsageError, OSError) as error:
        print(f"tileconf: {error}", file=sys.stderr)
        if isinstance(error, OSError):
            _discard_output()
        exit_code = EXIT_USAGE
    gc.freeze()  # Spares the collection at exit.
    sys.exit(exit_code)


def _discard_output() -> None:
    """Python flushes stdout again as it exits, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
