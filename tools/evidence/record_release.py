"""Records what a release promises, for tests/released/ to hold later versions to.

usage: python tools/evidence/record_release.py CHECKOUT > tests/data/format-1/released.json
"""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path, help="a checkout of the release")
    checkout = parser.parse_args().checkout.resolve()
    if not (checkout / "tileconf" / "__init__.py").exists():
        parser.error(f"{checkout} is not a checkout of tileconf")
    sys.path[:0] = [str(checkout), str(ROOT / "tests")]
    from released.surface import OBSERVATIONS

    record = {}
    for observe in OBSERVATIONS:
        with TemporaryDirectory() as folder:
            record[observe.__name__] = observe(Path(folder))
    print(json.dumps(record, indent=1))


if __name__ == "__main__":
    main()
