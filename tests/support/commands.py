"""Runs the command line in the test's own process, through its public entry point."""

import gc
import os
import runpy
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper
from typing import NamedTuple
from unittest.mock import patch


class Call(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def run_here(*arguments):
    """Runs `python -m tileconf` in this process, which saves starting one."""
    threshold = gc.get_threshold()
    with (
        redirect_stdout(TextIOWrapper(BytesIO(), "utf-8", newline="", write_through=True)) as stdout,
        redirect_stderr(StringIO()) as stderr,
        patch.object(sys, "argv", ["tileconf", *map(str, arguments)]),
        patch.dict(os.environ, COLUMNS="1000"),
    ):
        try:
            runpy.run_module("tileconf", run_name="__main__")
        except SystemExit as exit:
            return Call(exit.code, stdout.buffer.getvalue().decode(), stderr.getvalue())
        finally:
            gc.set_threshold(*threshold)
            gc.unfreeze()
    raise AssertionError("the command ended without an exit code")
