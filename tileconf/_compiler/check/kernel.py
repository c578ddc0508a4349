"""The kernel that a row gives for one target, dtype, layout and variant, with what the rules found."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check.judge import Finding, findings, revisions_of
from tileconf._compiler.load.table_file import Row
from tileconf._ops.fields import When
from tileconf._ops.op import Op


class Kernel:
    """A judged kernel. The attributes without an underscore are those of `check --format json`."""

    _findings: Sequence[Finding] = ()
    _clashes: tuple[tuple[str, str], ...] = ()  # the code and message of each dispatch fault found at it
    _is_fallback = False  # made by the row's request, and tried after every written row

    def __init__(
        self, op: Op[Any], row: Row, config: Any, ck: CkRevision | None, waived: frozenset[str]
    ) -> None:
        self._op = op
        self._row = row
        self._config = config
        self._ck = ck
        self._waived = waived
        self.legal = True

    @property
    def file(self) -> str:
        return self._row.file.path

    @property
    def row(self) -> int:
        return self._row.number

    @property
    def table(self) -> str:
        return self._row.file.name

    @property
    def op(self) -> str:
        return self._op.name

    @property
    def target(self) -> str:
        return str(self._config.target)

    @property
    def dtype(self) -> str:
        return str(self._config.dtype)

    @cached_property
    def name(self) -> str:
        """Upstream's kernel name, which leaves out the target."""
        return self._op.kernel_name(self._config, self._when)

    @cached_property
    def id(self) -> str:
        """The same for one kernel in every table and release, and a C++ identifier."""
        from hashlib import sha256

        digest = sha256(self._op.identity(self._config).encode()).hexdigest()
        return f"{self.op}_{self.target}_{digest[:12]}"

    @property
    def lds_bytes(self) -> int:
        """The largest over the CK revisions that the kernel is held to."""
        return max(map(self._op.lds_bytes, self._revisions))

    @property
    def block_size(self) -> int:
        return self._op.block_size(self._config)

    @property
    def _codes(self) -> set[str]:
        return {finding.rule.code for finding in self._findings}

    @property
    def _when(self) -> When:
        when: When = self._row.values.get("when", {})
        return when

    @cached_property
    def _revisions(self) -> list[Any]:
        return revisions_of(self._op, self._config, self._ck)

    def __repr__(self) -> str:
        return f"<Kernel {self.target} {self.name}>"


class Survivor(Kernel):
    """A legal point of a sweep. Its warnings and waived faults are looked for only when asked for."""

    @cached_property
    def _findings(self) -> list[Finding]:  # type: ignore[override]
        return findings(self._op, self._revisions, self._waived)
