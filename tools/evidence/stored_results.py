"""Reads and writes the stored compiles and runs, and finds the kernel that each is about."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tileconf
from tileconf._ck.revisions import CkRevision, nearest_declared
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.registry import OP_NAMES, find_op

Label = dict[str, Any]

CK = CkRevision.v2025_11  # unless a label has a `ck`
SHIPPED_TABLES = ("configs", "examples/cmake/configs", "examples/report")
# Each of these is left to the target beside it, which has the same instruction set and CK code.
STANDS_FOR = {
    **dict.fromkeys(("gfx1101", "gfx1102", "gfx1103"), "gfx1100"),
    **dict.fromkeys(("gfx1150", "gfx1152"), "gfx1151"),
    "gfx1200": "gfx1201",
}
# The files of each op's labels/ folder. Its others are from a harness, and no table gives their kernels.
LABEL_FILES = {"blind": "blind*.jsonl", "compiles": "compiled*.jsonl", "runs": "runs.jsonl"}
SHIPPED_FILES = {"shipped-compiles": "shipped_compiles.jsonl", "shipped-runs": "shipped_runs.txt"}
SETS = (*LABEL_FILES, *SHIPPED_FILES)


@dataclass(eq=False)
class Entry:
    """A line of a file. A kernel that has no result yet has an entry, but no line."""

    set: str
    path: Path
    kernel: Kernel
    label: Label

    @property
    def ck(self) -> str:
        return str(self.label.get("ck", CK))

    @property
    def is_run(self) -> bool:
        return self.set.endswith("runs")

    @property
    def has_result(self) -> bool:
        return "verdict" in self.label or "outcome" in self.label


def read_entries(
    root: Path, sets: Sequence[str] = SETS, ck: CkRevision = CK, ops: Sequence[str] = OP_NAMES
) -> list[Entry]:
    """A label is judged for `ck` if that is a tree of the label's revision."""
    entries: list[Entry] = []
    for name in sets:
        if name in SHIPPED_FILES:
            entries += _shipped_entries(root, name)
            continue
        for op in ops:
            for path in sorted(_labels_folder(root, op).glob(LABEL_FILES[name])):
                entries += _label_entries(name, path, op, _read(path), ck)
    return entries


def new_entries(
    root: Path, name: str, op: str, rows: Sequence[Label], batch: str, ck: CkRevision = CK
) -> list[Entry]:
    """Each CK revision has its own file of blind labels."""
    revision = nearest_declared(ck)
    other = {} if revision == CK else {"ck": str(revision)}
    labels = [{"batch": batch, "op": op, **other, "row": row} for row in rows]
    path = _labels_folder(root, op) / LABEL_FILES[name].replace("*", f"_{revision}" if other else "")
    return _label_entries(name, path, op, labels, ck)


def write_file(path: Path, entries: Sequence[Entry]) -> None:
    labels = [each.label for each in entries if each.path == path and each.has_result]
    lines = map(json.dumps, labels)
    if path.suffix == ".txt":  # the kernels that ran right
        right = (label for label in labels if label["outcome"] == "right")
        lines = (f"{label['id']} {label.get('digest', '')}".strip() for label in right)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    partial.replace(path)


def must_not_spill(kernel: Kernel) -> bool:
    """Of a shipped kernel. Users copy the GEMM dispatch tables, and take the candidates as things to try."""
    is_dispatched = kernel.op.endswith("gemm") and kernel._row.file.usage == "dispatch"
    return is_dispatched and kernel.target not in STANDS_FOR


def _shipped_entries(root: Path, name: str) -> Iterator[Entry]:
    path = root / "tests/data/labels" / SHIPPED_FILES[name]
    stored = {label["id"]: label for label in _read(path)}
    kernels = list(_built(root / "configs"))
    if (
        name == "shipped-compiles"
    ):  # A dispatch table's kernel comes last, to replace its twin among candidates.
        kernels += [
            each for folder in SHIPPED_TABLES for each in _built(root / folder) if must_not_spill(each)
        ]
    for id_, kernel in sorted({each.id: each for each in kernels}.items()):
        yield Entry(name, path, kernel, stored.get(id_, {"id": id_, "name": kernel.name}))


def _built(folder: Path) -> Iterator[Kernel]:
    return (kernel for kernel in tileconf.check(folder, ck=CK).kernels if kernel.legal)


def _read(path: Path) -> list[Label]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    if path.suffix == ".txt":
        return [dict(zip(("id", "digest"), line.split(), strict=False), outcome="right") for line in lines]
    return list(map(json.loads, lines))


def _labels_folder(root: Path, op: str) -> Path:
    return root / "tests/ops" / op / "labels"


def row_of(op: str, label: Label) -> dict[str, Any]:
    """A label holds its row under `row`, or as fields beside its results."""
    fields = {key: label[key] for key in label if key in find_op(op).fields.model_fields}
    return label.get("row") or {"targets": label["target"], **fields}


def _label_entries(name: str, path: Path, op: str, labels: Sequence[Label], ck: CkRevision) -> list[Entry]:
    rows = [row_of(op, label) for label in labels]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "labels.yaml")
        table.write_text(json.dumps({"tileconf": 1, "op": op, "usage": "candidates", "rows": rows}), "utf-8")
        judged = {
            revision: tileconf.check(table, ck=ck if revision == nearest_declared(ck) else revision).kernels
            for revision in {label.get("ck", CK) for label in labels}
        }
    if any([kernel.row for kernel in kernels] != list(range(len(rows))) for kernels in judged.values()):
        raise tileconf.UsageError(f"each row for {path} must be one {op} kernel, with no `defaults`")
    return [Entry(name, path, judged[label.get("ck", CK)][row], label) for row, label in enumerate(labels)]
