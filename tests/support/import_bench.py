"""What the tests of `import` and `export` share. The commands run in this process, which is much faster."""

import contextlib
import io
from typing import NamedTuple

import yaml

import tileconf
from tileconf._cli.main import main

from support.helpers import DATA

SAMPLES = DATA / "import"
GFX942 = ("--targets", "gfx942")
EVERY_FLAG = (*GFX942, "--dtype", "fp16", "--layout", "rcr")


class Outcome(NamedTuple):
    code: int
    said: str
    path: object = None

    @property
    def table(self):
        return yaml.load(self.path.read_text(), yaml.BaseLoader)

    @property
    def body(self):
        """Less the first line, which names the files."""
        return self.path.read_text().partition("\n")[2]

    @property
    def kernels(self):
        report = tileconf.check(self.path)
        assert report.ok, report.diagnostics
        return report.kernels

    @property
    def names(self):
        return {kernel.name for kernel in self.kernels}


def cli(*arguments):
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            code = main(list(map(str, arguments)))
        except tileconf.UsageError as error:
            code = 2
            print(error)
    return Outcome(code, said.getvalue())


def run_import(folder, content, *flags):
    """`content` is a path, text or bytes."""
    source = content
    if isinstance(content, str | bytes):
        source = folder / "in"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
    out = folder / f"out{len(list(folder.iterdir()))}.yaml"
    outcome = cli("import", source, "-o", out, *flags)
    assert out.exists() == (outcome.code == 0)
    return Outcome(outcome.code, outcome.said.replace(f"{folder}/", ""), out)


def sample(name):
    return (SAMPLES / name).read_text()


def gemm_name(tile="128x128x64", traits="compv3_cshuffle_intrawave_False_False_False_False", key="fp16_rcr"):
    return f"gemm_{key}_{traits}_{tile}_2x2x1_32x32x16"


def legal_names(source, op, **options):
    return {
        kernel.name
        for kernel in tileconf.check(source, **options).kernels
        if kernel.legal and kernel.op == op
    }
