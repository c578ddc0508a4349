"""Feeds mutated files of every format to `import`, and stops at the first exception or broken promise.

    python tools/fuzz/fuzz_import.py SECONDS [SEED] [FILE...]

The files default to tests/data/import/. A test runs a short, seeded stretch of the same.
"""

import random
import re
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._base.importing.ledger import Fate
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.importer import import_files
from tileconf._exchange.sources import decoded
from tileconf._ops.importer import Options

SAMPLES = sorted((Path(__file__).parents[2] / "tests" / "data" / "import").iterdir())
_TOKEN = re.compile(r"[A-Za-z]+|[0-9]+|\s+|.", re.DOTALL)
_ODDITIES = [
    *"{}[]():,;|_x.-+*=\"'#\\/\t\n\r\x00\x85\xa0\u2028\ufeff\u0663\u00b2\U0001f600",
    *("null", "None", "true", "inf", "nan", "1e999", "[]", "{}", "[[]]", "()"),
    *("-1", "0", "1", "3", "48", "65536", "65537", "2147483648", "1,024", "1.000", "0,5"),
    *('"\\ud800"', "9" * 5000, "[" * 200, "=======\n", "lambda: 0", "range(9999)", "super()", "self", "cls"),
]
_OPTIONS = [
    Options((GpuTarget.gfx942,), ("fp16",), ("rcr",)),
    Options((GpuTarget.gfx950,), ("bf16",), ("rrr",)),
    Options((GpuTarget.gfx942,), ("fp8",), ("rcr",), as_ranges=True),
    Options((GpuTarget.gfx1250,), ("fp16",), ("rcr",)),
]


def mutants(seed: int, paths: Sequence[Path] = SAMPLES) -> Iterator[tuple[bytes, Options]]:
    draw = random.Random(seed)
    samples = [_TOKEN.findall(path.read_text(encoding="utf-8")) for path in paths]
    while True:
        tokens = list(draw.choice(samples))
        for _ in range(draw.choice((1, 1, 2, 3, 8))):
            at = draw.randrange(len(tokens))
            alike = [token for token in draw.choices(tokens, k=20) if token.isalnum()] or [""]
            match draw.randrange(5):
                case 0:
                    tokens[at : at + draw.choice((1, 3, 20))] = [""]
                case 1:
                    tokens[at:at] = tokens[draw.randrange(len(tokens)) :][: draw.choice((1, 12, 80))]
                case 2:
                    tokens[at] = draw.choice(_ODDITIES)
                case _:  # A word for a word mostly keeps the syntax, and so gets further.
                    at = next((i for i in range(at, len(tokens)) if tokens[i].isalnum()), at)
                    tokens[at] = draw.choice(draw.choice((alike, alike, _ODDITIES)))
        data = "".join(tokens).encode(draw.choice(("utf-8",) * 9 + ("utf-16",)))
        if draw.random() < 0.03:
            cut = draw.randrange(len(data) + 1)
            data = data[:cut] + draw.randbytes(draw.randrange(3)) + draw.choice((b"", data[cut:]))
        yield data, draw.choice(_OPTIONS)


def exercise(data: bytes, options: Options) -> set[str]:
    """The codes that this input raises, and `table` if it gives one."""
    try:
        ledger, errors, text, report = import_files([("fuzzed", data)], options, "out.yaml")
    except UsageError:
        return {"usage"}
    faults = [*ledger.warnings(), *(f"{error.place}: error[{error.code}]: {error}" for error in errors)]
    codes = {"table"} if text else set()
    for fault in faults:
        found = re.match(r"fuzzed:([0-9]+):[1-9][0-9]*: \w+\[([a-z-]+)\]: \S[^\n]*\Z", fault)
        assert found, fault
        assert found[1] == "1" or 1 < int(found[1]) <= decoded("", data).text.count("\n") + 1, fault
        codes.add(found[2])
    assert report is None or report.ok, faults
    assert text or faults, "no table, and no word why"
    assert errors or bool(text) == bool(ledger.counts()[Fate.KEPT]), ledger.summary()
    return codes


def main(seconds: float, seed: int, paths: Sequence[Path]) -> None:
    deadline = time.process_time() + seconds
    seen: set[str] = set()
    for count, (data, options) in enumerate(mutants(seed, paths), 1):
        try:
            seen |= exercise(data, options)
        except Exception:
            print(f"input {count} of seed {seed}, with {options}: {data!r}")
            raise
        if time.process_time() > deadline:
            print(f"{count} inputs, {len(seen)} different outcomes, no fault")
            return


if __name__ == "__main__":
    main(
        float(sys.argv[1]),
        int(sys.argv[2]) if len(sys.argv) > 2 else 0,
        [*map(Path, sys.argv[3:])] or SAMPLES,
    )
