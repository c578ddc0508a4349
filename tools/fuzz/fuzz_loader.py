"""Feeds mutated tables to the whole check, and stops at the first exception or misplaced diagnostic.

    python tools/fuzz/fuzz_loader.py SECONDS [SEED]

tests/compiler/test_fuzz.py runs a short, seeded stretch of the same.
"""

import io
import json
import random
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from tileconf._base.spelling import flow
from tileconf._cli import formats
from tileconf._compiler.check.tables import check_files
from tileconf._compiler.load.document import split_lines
from tileconf._compiler.load.header import Header
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.explain.table_codes import TABLE_CODES

ROOT = Path(__file__).parents[2]
_TOKEN = re.compile(r"[\w.<&*-]+|\s+|.", re.DOTALL)
_ODDITIES = [
    *"{}[]:,-?|>'\"#%@`!~\t\n\r\x00\x85\xa0\u2028\ufeff\U0001f600",
    *(
        "&a ",
        "*a",
        "<<: ",
        "---\n",
        "...\n",
        "!!binary ",
        "!!set ",
        "!%ff ",
        '"\\ud800"',
        '"\\0"',
        "? [a]\n",
        "=======\n",
    ),
    *(
        "null",
        "true",
        "{}",
        "[]",
        "[[]]",
        "{a: {}}",
        "{min: 0}",
        "{max: 1}",
        "{q: 8}",
        "{min: 1, max: 3}",
        "{values: []}",
        "{m: 1, n: [1, 2], k: 1}",
        "{a: [fp8, bf8], b: fp8}",
        "[false, true]",
        "''",
        "\u0663",
        "\u00b2",
    ),
    *(
        "0",
        "-1",
        "1",
        "3",
        "48",
        "65536",
        "2147483648",
        "9223372036854775807",
        "1e3",
        ".inf",
        "1x1x1",
        "65536x65536x65536",
    ),
]


def sweep_seeds() -> Iterator[str]:
    """For each op, its example row with sets of every form."""
    for op in map(find_op, OP_NAMES):
        sets: dict[str, object] = {}
        for name, value in op.example_row.items():
            if type(value) is int:
                sets[name] = {"min": value, "max": 3 * value, "step": value, "exclude": [2 * value]}
            elif re.fullmatch("[0-9x]+", str(value)):
                m, n, k = map(int, str(value).split("x"))
                sets[name] = {"m": {"min": m, "max": 2 * m, "step": m}, "n": [n, 2 * n], "k": {"values": [k]}}
        head = f"tileconf: 1\nop: {op.name}\ndefaults: {flow(op.example_row)}\n"
        first = flow(dict([next(iter(sets.items()))]))
        yield f"{head}sweeps:\n  - {flow(sets)}\n"
        yield f"{head}usage: dispatch\nrows: [{{}}]\nsweeps: [{first}, {{targets: [gfx950, gfx1250]}}]\n"


def mutants(seed: int) -> Iterator[bytes]:
    draw = random.Random(seed)
    paths = [*sorted(ROOT.glob("configs/*.yaml")), *sorted(ROOT.glob("tests/data/format-*/*.yaml"))]
    texts = [*(path.read_text(encoding="utf-8") for path in paths), *sweep_seeds()]
    tables = [_TOKEN.findall(re.sub("#.*", "", text)) for text in texts]
    ops = [find_op(name) for name in OP_NAMES]
    keys = [*Header.model_fields, *(name for op in ops for name in op.fields.model_fields)]
    words = sorted({token for table in tables for token in table if token[0].isalnum()} | set(keys))
    while True:
        tokens = list(draw.choice(tables))
        for _ in range(draw.choice((1, 1, 2, 3, 8))):
            at = draw.randrange(len(tokens))
            new = draw.choice(draw.choice((_ODDITIES, words)))
            match draw.randrange(6):
                case 0:
                    tokens[at : at + draw.choice((1, 3, 20))] = [""]
                case 1:
                    tokens[at:at] = draw.choice(([new], tokens[draw.randrange(len(tokens)) :][:12]))
                case 2 if "," in tokens[at:]:
                    tokens[tokens.index(",", at)] = f", {draw.choice(keys)}: {new},"
                case _ if ":" in tokens[at:-3]:
                    tokens[tokens.index(":", at) + 2] = new
        data = "".join(tokens).encode(draw.choice(("utf-8",) * 9 + ("utf-16",)))
        if draw.random() < 0.03:
            cut = draw.randrange(len(data) + 1)
            data = data[:cut] + draw.randbytes(draw.randrange(3)) + draw.choice((b"", data[cut:]))
        yield data


def exercise(data: bytes) -> set[str]:
    """The codes that this input raises."""
    file = TableFile("fuzzed.yaml", data)
    report = check_files([file], None, None)
    json.dumps(formats.json_fields(report))
    formats.print_diagnostics(report, io.StringIO())
    for each in report.diagnostics:
        assert 1 <= each.line <= len(split_lines(file.text)) and each.column >= 1, each
        assert each.code in TABLE_CODES or (file.op and each.code in file.op.rules.rules), each
    for sweep in report._sweeps:
        assert sweep.size == sweep.survivors + sum(sweep.dropped.values())
    assert report.kernels or not report.ok, "accepted, yet it has no kernel"
    return {each.code for each in report.diagnostics}


def main(seconds: float, seed: int) -> None:
    deadline = time.monotonic() + seconds
    seen: set[str] = set()
    for count, data in enumerate(mutants(seed), 1):
        try:
            seen |= exercise(data)
        except Exception:
            print(f"input {count} of seed {seed}: {data!r}")
            raise
        if time.monotonic() > deadline:
            print(f"{count} inputs, {len(seen)} different codes, no fault")
            return


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
