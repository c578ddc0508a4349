"""Run CK's own example program of an op, unchanged, on the CPU, with a table's kernels and API file.

python tools/evidence/ck_example.py OP [CASE...] --compiler CXX --ck DIR

It runs the cases of that CK's revision, which tests/support/ck_example.py describes. The results go to
tests/ops/OP/ck_example/results.jsonl. It exits with 1 if the example finds any of its outputs wrong.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tileconf._ck.revisions import nearest_declared
from tileconf._ck.tree import inspect_tree

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.ck_example import cases, results_file, stored_results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("op")
    parser.add_argument("cases", nargs="*", metavar="CASE", help="only these")
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--ck", required=True, help="a checkout, with example/")
    parser.add_argument("-j", "--jobs", help="at most this many compiles at a time")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the programs in this folder")
    options = parser.parse_args()
    revision = str(nearest_declared(inspect_tree(options.ck).revision))
    known = {case.name: case for case in cases(options.op) if case.ck == revision}
    if not known or not known.keys() >= set(options.cases):
        parser.error(f"the cases of {options.op} for CK {revision} are: {', '.join(known) or 'none'}")

    failures = 0
    for case in map(known.__getitem__, options.cases or known):
        with tempfile.TemporaryDirectory() as spare:
            program = Path(options.keep or spare, f"{case.op}-{case.ck}-{case.name}").absolute()
            try:
                case.build(
                    options.compiler, options.ck, program, *(["-j", options.jobs] if options.jobs else [])
                )
            except subprocess.CalledProcessError as failed:
                return failed.returncode
            new = list(case.run(program))
        others = [
            each for each in stored_results(case.op) if (each["ck"], each["case"]) != (case.ck, case.name)
        ]
        results = sorted(others + new, key=lambda each: (each["ck"], each["case"]))
        results_file(case.op).write_text("".join(f"{json.dumps(each)}\n" for each in results))
        valid = sum(each["valid"] for each in new)
        print(f"{case.name}: {valid} of {len(new)} command lines are valid")
        failures += len(new) - valid
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
