"""What several test files need."""

import importlib.util
import json
import re
import subprocess
import sys
from pathlib import Path

import tileconf

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
OPS_FOLDER = ROOT / "tests" / "ops"
STRICT_CXX_FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", "-fno-exceptions"]

GEMM_ROW = {
    "dtype": "fp16",
    "layout": "rcr",
    "tile": "128x128x64",
    "warps": "2x2x1",
    "warp_tile": "32x32x16",
    "pad": True,
}
FMHA_ROW = {"dtype": "fp16", "hdim": 64, "bm0": 32, "bn0": 128, "bk4": 32}


def run_cli(*arguments, **options):
    command = [sys.executable, "-m", "tileconf", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def table_text(op, rows, **top):
    """YAML in which row N stands on line N + 2."""
    header = json.dumps({"tileconf": 1, "op": op, "targets": "gfx942", **top})
    return f'{header[:-1]}, "rows": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"


def write_table(path, op, rows, **top):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(table_text(op, rows, **top))
    return path


def check_text(folder, text, **options):
    path = folder / "table.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return tileconf.check(path, **options)


def check_rows(folder, op, rows, **top):
    return check_text(folder, table_text(op, rows, **top))


def codes(report):
    return [diagnostic.code for diagnostic in report.diagnostics]


def compile_cxx(compiler, source, *flags):
    """`source` is text. Returns the finished process, with the diagnostics in stderr."""
    command = [str(compiler), *STRICT_CXX_FLAGS, *map(str, flags), "-"]
    if "hipcxx" not in str(compiler):
        command[-1:] = ["-x", "c++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def run_cxx(compiler, source, folder, *flags, stdin=""):
    """Compiles a program, runs it, and returns what it prints."""
    program = folder / "program"
    compiled = compile_cxx(compiler, source, "-o", program, *flags)
    assert compiled.returncode == 0, compiled.stderr
    return subprocess.run([program], input=stdin, capture_output=True, text=True, check=True).stdout


def load_tool(name):
    """A script of tools/, as a module."""
    spec = importlib.util.spec_from_file_location(name, ROOT / "tools" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def fixes(report):
    return {
        each.row: each.fix for each in report.diagnostics if each.severity == "error" and each.kind != "table"
    }


def box_holds(box, point):
    return all(low <= x <= high and x % step == 0 for x, (low, high, step) in zip(point, box, strict=True))


def report_data(page):
    """What a page of `tileconf report` draws from, with each kernel as a dict."""
    data = json.loads(re.search('json">(.*)</script>', page.read_text("utf-8"))[1])
    return data | {"kernels": [dict(zip(data["columns"], each, strict=True)) for each in data["kernels"]]}
