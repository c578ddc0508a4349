"""Writes a table's three headers: its rows and lookups, its kernels' declarations, and its `launch`."""

from hashlib import sha256

from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._compiler.check.variants import Variants
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.row_arrays import VariantLists, row_arrays


class TableHeaders:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._variants = Variants(table.op, table.kernels)
        entries = [entry for key in entries_by_key(table.kernels).values() for entry in key]
        entries.sort(key=lambda entry: table.op.key(entry._config))  # A key's rows keep their order.
        self._rows = {
            target: rows
            for target in GpuTarget
            if (rows := [entry for entry in entries if entry._config.target == target])
        }

    def lookup(self) -> str:
        table, op = self._table, self._table.op
        revisions = {kernel._ck for kernel in table.kernels}
        lists = VariantLists(self._variants)
        return render(
            f"{op.name}/templates/table.hpp",
            table=table,
            guard=self._guard("TABLE"),
            config=op.cpp.config,
            ck=revisions.pop() if len(revisions) == 1 else None,
            targets={target: row_arrays(op, rows, lists) for target, rows in self._rows.items()},
            variant_lists=lists.arrays(),
            configs=[entry._config for rows in self._rows.values() for entry in rows],
        )

    def declarations(self, kernels: list[Kernel]) -> str:
        return render("kernels.hpp", table=self._table, guard=self._guard("KERNELS"), kernels=kernels)

    def launch(self) -> str:
        table, targets = self._table, self.launchable()
        return render(
            "launch.hpp", table=table, guard=self._guard("LAUNCH"), cpp=table.op.cpp, targets=targets
        )

    def launchable(self) -> dict[GpuTarget, list[tuple[int, Kernel]]]:
        """Each target's kernels in the order tried, with the numbers of their rows."""
        return {
            target: [(row, kernel) for row, entry in enumerate(rows) for kernel in self._variants.of(entry)]
            for target, rows in self._rows.items()
        }

    def _guard(self, what: str) -> str:
        """By namespace, as two libraries may each have a table of this name."""
        return f"TILECONF_{what}_{sha256(self._table.namespace.encode()).hexdigest()[:16].upper()}"
