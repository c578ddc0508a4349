"""Turns a kernel into a job that carries its source, its flags and the tileconf headers that it includes."""

import re
from collections.abc import Sequence
from functools import cache

from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.kernel_files import kernel_source, layers_of
from tileconf._compiler.emit.rule_headers import shared_headers
from tileconf._verify.compile_job import CompileJob, Headers
from tileconf._verify.job import Kinship

# The same for every table, so that tables which hold one kernel share its compile.
NAMESPACE = "tileconf::verified"
_INCLUDE = re.compile(r"^\s*#\s*include\s*<(tileconf/[^>]+)>", re.M)


def kernel_job(kernel: Kernel, flags: Sequence[str], *, alone: bool = False) -> CompileJob:
    source = kernel_source(kernel, NAMESPACE)
    flags = (
        f"--offload-arch={kernel.target}",
        *flags,
        *([] if kernel.legal else ["-DTILECONF_SKIP_VALIDATION"]),
    )
    kinship = Kinship(kernel.id, () if alone else layers_of(kernel), (kernel.op, flags))
    return CompileJob(f"{kernel.target} {kernel.name}", source, headers_of(source), flags, kinship)


def headers_of(source: str) -> Headers:
    return _with_their_includes(tuple(_INCLUDE.findall(source)))


@cache
def _all_headers() -> dict[str, str]:
    return {path.removeprefix("include/"): text for path, text in shared_headers()}


@cache
def _with_their_includes(names: tuple[str, ...]) -> Headers:
    texts = _all_headers()
    reached = list(names)
    for name in reached:
        reached += set(_INCLUDE.findall(texts[name])).difference(reached)
    return tuple((name, texts[name]) for name in sorted(reached))
