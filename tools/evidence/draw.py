"""Draw a table of random rows near an op's rules' edges, to be compiled or run.

usage: python tools/evidence/draw.py OP [--seed S] [--count N] [--accepted] > edges.yaml

OP runs tests/ops/OP/draw.py, and OP:KIND runs draw_KIND.py beside it.
"""

import runpy
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2] / "tests"


def main() -> None:
    scripts = {
        path.parent.name + path.stem.removeprefix("draw").replace("_", ":", 1): path
        for path in sorted(TESTS.glob("ops/*/draw*.py"))
    }
    if len(sys.argv) < 2 or sys.argv[1] not in scripts:
        sys.exit(f"{__doc__}There are: {', '.join(scripts)}.")
    sys.path.insert(0, str(TESTS))
    runpy.run_path(str(scripts[sys.argv.pop(1)]), run_name="__main__")


if __name__ == "__main__":
    main()
