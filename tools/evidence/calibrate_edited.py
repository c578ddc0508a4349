"""Calibrates the real CK 2025.11, and a copy that is edited to behave as later trees do. Stores what it saw.

python tools/evidence/calibrate_edited.py --ck .toolchain/ck --compiler .toolchain/bin/hipcxx

Rows that the edits bear on are then run on the copy, under its calibrated facts. All this takes about ten CPU
minutes. tests/verify/test_calibrate.py replays the result, tests/data/calibration.json.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tileconf._ck.revisions import supposing
from tileconf._ck.tree import digest_of_tree, inspect_tree
from tileconf._cli import runner_options
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._compiler.load.ck_choice import facts_file_lines
from tileconf._verify.calibration import all_sentinels, conclude, observe
from tileconf._verify.progress import Progress

STORED = Path(__file__).parents[2] / "tests/data/calibration.json"

# By header under ck_tile/ops: each text, and what takes its place.
EDITS = {
    # The default epilogue never adds.
    "epilogue/default_2d_epilogue.hpp": {
        "update_tile_raw(": "store_tile_raw(",
        "update_tile(": "store_tile(",
    },
    # cshuffle groups the opposite case.
    "epilogue/cshuffle_epilogue.hpp": {
        "elem_per_thread >= GetVectorSizeC()": "elem_per_thread <= GetVectorSizeC()",
        "GetVectorSizeC() / elem_per_thread": "elem_per_thread / GetVectorSizeC()",
    },
    # compv6 takes one K tile.
    "gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_v6.hpp": {
        "if constexpr(TailNum == TailNumber::Odd)": "if(num_loop == 1) { ReadCompFunc(); }\n"
        "else if constexpr(TailNum == TailNumber::Odd)"
    },
}

_ROW = {"targets": "gfx942", "dtype": "fp16", "layout": "rcr", "warps": "2x2x1", "warp_tile": "16x16x16"}
_ADDING = {
    **_ROW,
    "dtype": {"a": "fp16", "b": "fp16", "c": "fp32"},
    "tile": "32x32x32",
    "epilogue": "default",
}
ROWS = [
    {**_ROW, "tile": "96x32x64"},
    {**_ROW, "tile": "192x64x32", "warp_tile": "32x32x16"},
    {**_ROW, "tile": "32x32x64", "pipeline": "compv6"},
    _ADDING,
    {**_ADDING, "stream_k": "atomic"},
]


def edited_copy(tree: Path, folder: Path) -> Path:
    copy = shutil.copytree(tree / "include", folder / "edited/include")
    for header, edits in EDITS.items():
        text = (path := copy / "ck_tile/ops" / header).read_text()
        for old, new in edits.items():
            if old not in text:
                sys.exit(f"{header} has no `{old}`; this needs CK 2025.11")
            text = text.replace(old, new)
        path.write_text(text)
    return copy.parent


def tileconf(*arguments: object) -> Any:
    command = [sys.executable, "-m", "tileconf", *map(str, arguments), "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def calibrate_copy(copy: Path, facts: Path, arguments: argparse.Namespace) -> dict[str, Any]:
    """As `calibrate` does, but with only the GEMMs that are meant to run, as the edits bear on no others."""
    tree = inspect_tree(str(copy))
    sentinels = [(op, each) for op, each in all_sentinels() if op == "gemm" and not each.fails_in]
    with runner_options.runner(arguments, tree.include, Progress(sys.stderr), BuildOptions()) as runner:
        seen = observe(tree.revision, sentinels, runner, arguments.cache)
    ck = supposing(tree.revision, {fact: holds for fact, holds, _ in conclude(seen) if holds is not None})
    facts.write_text("\n".join(facts_file_lines(ck, digest_of_tree(tree.include))))
    return {name: each._asdict() for name, each in seen.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ck", type=Path, required=True)
    arguments, passed_on = parser.parse_known_args()
    runner_options.add_arguments(parser)
    parser.parse_args(namespace=arguments)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy, facts, table = edited_copy(arguments.ck, folder), folder / "facts.yaml", folder / "rows.yaml"
        stored = {"real": tileconf("calibrate", "--ck", arguments.ck, "-o", facts, *passed_on)["sentinels"]}
        stored["edited"] = calibrate_copy(copy, facts, arguments)
        table.write_text(json.dumps({"tileconf": 1, "op": "gemm", "usage": "candidates", "rows": ROWS}))
        ran = tileconf(
            "verify", table, "--ck", copy, "--ck-facts", facts, "--refused", "--run-only", *passed_on
        )
    outcomes = [kernel["run"]["outcome"] for kernel in ran["kernels"]]
    stored["runs"] = [{"row": row, "outcome": outcome} for row, outcome in zip(ROWS, outcomes, strict=True)]
    STORED.write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
