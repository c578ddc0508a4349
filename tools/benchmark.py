"""Times tileconf as whole processes, in turns with a baseline, and prints ratios.

Run it with the Python that has tileconf installed: python tools/benchmark.py [ROUNDS]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
# An installed package has its bytecode cached, so a checkout must be allowed to as well.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
BASELINE = "import pydantic, yaml\nclass Row(pydantic.BaseModel):\n    tile: int\n"


def refused_table(rows: int) -> str:
    """Distinct rows, each too large for LDS or not divisible by its waves, and many with a second fault."""
    draw = random.Random(0)
    found: dict[str, None] = {}
    while len(found) < rows:
        row = {
            "targets": draw.choice(["gfx90a", "gfx942", "gfx1100", "gfx1201"]),
            "dtype": draw.choice(["fp16", "bf16"]),
            "layout": draw.choice(["rcr", "rrr", "crr", "ccr"]),
            "tile": [
                draw.choice([40, 72, 136, 1024]),
                draw.choice([64, 96, 128, 256]),
                draw.choice([32, 64, 96]),
            ],
            "warps": draw.choice(["2x2x1", "1x4x1", "4x1x1"]),
            "warp_tile": draw.choice(["16x16x16", "32x32x16"]),
            "pipeline": draw.choice(["mem", "compv3", "compv4"]),
        }
        found[f"  - {json.dumps(row)}\n"] = None
    return "tileconf: 1\nop: gemm\nusage: candidates\nrows:\n" + "".join(found)


def seconds(command: list[str], exit_code: int) -> float:
    start = time.perf_counter()
    finished = subprocess.run(command, cwd=ROOT, env=ENVIRONMENT, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if finished.returncode != exit_code:
        sys.exit(f"{command} exited with {finished.returncode}:\n{finished.stderr.decode()}")
    return elapsed


def main(rounds: int) -> None:
    tileconf = str(Path(sys.executable).with_name("tileconf"))
    with tempfile.TemporaryDirectory() as folder:
        refused = Path(folder, "refused.yaml")
        refused.write_text(refused_table(200))
        commands = {
            "import pydantic and yaml, define one model": ([sys.executable, "-c", BASELINE], 0),
            "check configs": ([tileconf, "check", "configs"], 0),
            "check 200 refused rows, with fixes": ([tileconf, "check", str(refused)], 1),
            "build configs, nothing changed": ([tileconf, "build", "configs", "-o", f"{folder}/gen"], 0),
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(rounds + 1):
            for name, (command, exit_code) in commands.items():
                times[name].append(seconds(command, exit_code))
    # The first round only warms the caches.
    medians = {name: statistics.median(measured[1:]) for name, measured in times.items()}
    baseline = next(iter(medians.values()))
    for name, median in medians.items():
        print(f"{name:<45}{median * 1000:>7.0f} ms{median / baseline:>7.2f} x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 21)
