"""Hashes what decides the result of compiling or running a kernel, and nothing else.

That is the kernel's file and the headers that it reaches, its flags, CK and the compiler. A run adds the op's
driver, the problems and the emulator. Comments, blank lines and indentation are left out.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tileconf._ck.flags import NO_FLAGS
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.kernel_files import flags_of
from tileconf._verify import emulator
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator.jobs import problems_for, run_job
from tileconf._verify.toolchain import Identity
from tileconf._verify.verification import job_for

# Literals are matched too, so that nothing in one is taken for a comment. A number may hold a quote.
_LITERAL_OR_COMMENT = re.compile(
    r"""(\b\d[\w']*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|//[^\n]*|/\*.*?\*/""", re.S
)
_LENGTH = 16


def compile_digest(kernel: Kernel, toolchain: Identity) -> str:
    flags = flags_of(kernel, NO_FLAGS)  # The compiler decides which of the optional ones it takes.
    job = job_for(kernel, flags.required + flags.optional)
    return digest_of_texts([toolchain.ck, toolchain.compiler, *_parts(job)])[:_LENGTH]


def run_digest(kernel: Kernel, toolchain: Identity) -> str:
    job = run_job(kernel, problems_for(kernel))
    parts = [*_parts(job.recipe.kernel), *_parts(job.recipe.driver), *job.problems, _emulator_digest()]
    return digest_of_texts([toolchain.ck, toolchain.compiler, *parts])[:_LENGTH]


def _parts(job: CompileJob) -> Iterator[str]:
    yield cpp_digest(job.source)
    yield from (cpp_digest(text) for _, text in job.headers)
    yield from job.flags


@cache
def cpp_digest(text: str) -> str:
    code = _LITERAL_OR_COMMENT.sub(lambda found: found[1] or " ", text)
    return digest_of_texts(filter(None, map(str.strip, code.splitlines())))


def python_digest(text: str) -> str:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return digest_of_texts([ast.unparse(tree)])


@cache
def _emulator_digest() -> str:
    folder = Path(emulator.__file__).parent
    kinds = (("*.py", python_digest), ("cpp/*.*", cpp_digest))
    return digest_of_texts(
        digest(path.read_text(encoding="utf-8"))
        for pattern, digest in kinds
        for path in sorted(folder.glob(pattern))
    )
