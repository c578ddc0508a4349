"""What `verify --format json` would print, with made-up outcomes and no compiler."""

from types import SimpleNamespace

import tileconf
from tileconf._ck.revisions import CkRevision
from tileconf._cli.verify import _as_json
from tileconf._verify.assembly import Resources
from tileconf._verify.comparison import Evidence, Result, Status


def verify_json(path, statuses, reason="", **evidence):
    """One status for each of the first kernels. The Nth has 100 + N VGPRs, and spills N."""
    report = tileconf.check(path)
    others = tuple(Evidence(kind, Status(status), reason, {}) for kind, status in evidence.items())
    results = []
    for n, (kernel, status) in enumerate(zip(report.kernels, statuses, strict=False)):
        used = Resources(kernel.lds_bytes, 100 + n, 16, 32, n, 0, 0, 2, ["v_mfma_f32_32x32x8_f16"])
        builds = kernel.legal and status != "skipped"
        results.append(Result(kernel, Status(status), reason, used if builds else None, evidence=others))
    tree = SimpleNamespace(revision=CkRevision("2025.11"), sources={"has_tdm": "a header"})
    return _as_json(report, results, tree, SimpleNamespace(compiler="hipcxx", version="clang 22"))
