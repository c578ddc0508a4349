"""Draws a blind batch near an op's rules' edges, compiles it as generated, and stores results as they come.

python tools/evidence/blind.py OP --count N --seed S [--ck DIR] [--targets LIST] [--list]

OP is as for draw.py. The same command resumes a batch that was cut short. See docs/evidence/agreement.md.
"""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import yaml
from renew import ROOT, add_toolchain_arguments, blind_table, open_runner, renew_and_store, toolchain_of
from stored_results import Entry, Label, new_entries, read_entries

from tileconf import UsageError
from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision, nearest_declared
from tileconf._cli.compiling import count
from tileconf._compiler.emit.bundles import megabytes
from tileconf._compiler.emit.kernel_files import layers_of
from tileconf._verify.comparison import kinds_of_refusal, verdict_text

# The other scripts draw near the edges that the rules have for CK 2025.11.
_DRAW_FOR_ANY_CK = ("gemm", "fmha_bwd", "fmha_fwd")


def drawn_table(op: str, seed: int, size: int, ck: CkRevision) -> Label:
    command = [sys.executable, Path(__file__).with_name("draw.py"), op, f"--seed={seed}", f"--count={size}"]
    command += [f"--ck={nearest_declared(ck)}"] * (op in _DRAW_FOR_ANY_CK)
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise UsageError(finished.stderr.strip())
    return yaml.safe_load(finished.stdout)


def is_decided_by_compiling(entry: Entry) -> bool:
    """A row that is refused only for its results builds, and a row that this CK lacks has no file."""
    kernel = entry.kernel
    is_there = kernel._op.revision_has(kernel._revisions[0])
    return is_there and (kernel.legal or Kind.COMPILE in kinds_of_refusal(kernel))


def cheapest(entries: Sequence[Entry], size: int) -> list[Entry]:
    """Two in three are accepted rows, which share compiles. The others break as many rules as they can.

    The compiler's time grows with its memory, which the bundler estimates.
    """
    distinct = {each.kernel.id: each for each in entries}
    by_cost = sorted(distinct.values(), key=lambda each: megabytes([layers_of(each.kernel)]))
    met: Counter[frozenset[str]] = Counter()
    turns = []
    # Too much LDS shows only at the end of the back end, which takes many minutes for a large tile.
    for each in by_cost[: max(size, len(by_cost) * 3 // 4)]:
        if not each.kernel.legal:
            met[codes := frozenset(each.kernel._codes)] += 1
            turns.append((met[codes], each))
    refused = [each for _, each in sorted(turns, key=lambda turn: turn[0])][: size // 3]
    return refused + [each for each in by_cost if each.kernel.legal][: size - len(refused)]


def _arguments(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("op", metavar="OP")
    add("--count", type=count, required=True, metavar="N")
    add("--seed", type=int, required=True, metavar="S", help="with OP, it names the batch")
    add("--pool", type=count, metavar="N", help="how many rows to pick the cheapest from (default: 4 * N)")
    add("--targets", metavar="LIST", help="only these targets, as fewer make larger bundles")
    add("--list", action="store_true", help="name the rows that would be compiled, and stop")
    add_toolchain_arguments(parser)
    return parser.parse_args(words)


def main(words: Sequence[str] | None = None, root: Path = ROOT) -> int:
    arguments = _arguments(words)
    toolchain, ck = toolchain_of(arguments)
    batch = f"{arguments.op} --seed {arguments.seed}"
    table = drawn_table(arguments.op, arguments.seed, arguments.pool or 4 * arguments.count, ck)
    drawn = new_entries(root, "blind", table["op"], table["rows"], batch, ck)
    stored = read_entries(root, ["blind", "compiles", "runs"], ck, [table["op"]])
    done = [each for each in stored if each.path == drawn[0].path and each.label["batch"] == batch]
    seen = {each.kernel.id for each in stored if each not in done}
    targets = arguments.targets.split(",") if arguments.targets else [each.kernel.target for each in drawn]
    unseen = [each for each in drawn if each.kernel.id not in seen and each.kernel.target in targets]
    picked = cheapest(list(filter(is_decided_by_compiling, unseen)), arguments.count)
    if len(picked) < arguments.count:
        raise UsageError(f"only {len(picked)} of the drawn rows can be used; give a larger --pool")
    done_ids = {each.kernel.id for each in done}
    chosen = [each for each in picked if each.kernel.id not in done_ids][: max(0, len(picked) - len(done))]
    if arguments.list:
        for each in chosen:
            print(each.kernel.target, each.kernel.name, verdict_text(each.kernel))
        return 0
    with open_runner(toolchain, arguments) as runner:
        is_clean = renew_and_store(chosen, stored + chosen, runner, arguments.cache)
    print(blind_table(done + chosen), end="")
    return 0 if is_clean else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UsageError, OSError) as error:
        sys.exit(f"blind.py: {error}")
