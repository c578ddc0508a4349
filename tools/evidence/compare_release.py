"""Holds the working tree to another checkout, to show that a refactoring changes nothing that users see.

Both run the same commands on the same files, which come from the other checkout: `build` of its configs;
`check` of its labels, its rules' examples and seeded random rows, for each CK revision; and `import`,
`lookup`, `list` and `diff`. Text must be the same, and so must JSON, except that an object may gain keys. The
other checkout's answers are cached.

usage: python tools/evidence/compare_release.py CHECKOUT [--quick] [--only WORD] [--rows FILE.jsonl]
"""

import difflib
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests" / "data" / "format-1"
REVISIONS = ([], ["--ck", "2025.11"], ["--ck", "2026.11"])
TARGETS = ("gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1153", "gfx1201", "gfx1250")
SIZES = (1, 3, 16, 32, 100, 128, 256, 1000, 1024, 4096, 8192, 20000)
NOT_OF_THE_ROW = {
    *("target", "verdict", "where", "message", "lds_bytes", "vgprs", "vgpr_spills", "instructions"),
    *("batch", "wrong", "lds_overrun", "most_threads"),
}
MOST_LINES_SHOWN = 12

Row = dict[str, Any]
Commands = dict[str, list[str]]


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path, help="the other checkout")
    parser.add_argument("--quick", action="store_true", help="a sample of the rows, in about 15 CPU seconds")
    parser.add_argument(
        "--only", default="", metavar="WORD", help="only the comparisons with this in their name"
    )
    parser.add_argument(
        "--rows", type=Path, action="append", default=[], help="more JSON lines with `op`, `target` and `row`"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "tileconf-compare-release"))
    parser.add_argument("--answer-in", type=Path, help="internal: run CHECKOUT on the files of this folder")
    arguments = parser.parse_args()
    arguments.checkout = arguments.checkout.resolve()
    if not (arguments.checkout / "tileconf" / "__init__.py").exists():
        parser.error(f"{arguments.checkout} is not a checkout of tileconf")
    if arguments.answer_in:
        sys.path[:0] = [str(arguments.checkout), str(ROOT / "tests")]
        print(json.dumps(answer(arguments)))
        return 0

    folder = cached_release(arguments)
    released = json.loads((folder / "answers.json").read_text())
    now = json.loads(answers_of(ROOT, folder, "--only", arguments.only))
    if not now:
        parser.error(f"no comparison has {arguments.only!r} in its name")
    differing = [name for name in now if show_difference(name, released[name], now[name])]
    print(f"{len(now) - len(differing)} of {len(now)} commands agree; their files are in {folder}")
    return 1 if differing else 0


def answers_of(checkout: Path, folder: Path, *options: object) -> str:
    command = [sys.executable, __file__, checkout, "--answer-in", folder, *options]
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def cached_release(arguments: Namespace) -> Path:
    """The folder with the inputs, the commands and the other checkout's answers."""
    sources = [Path(__file__), *arguments.rows, *sorted(STORED.glob("*.yaml"))]
    for top in ("tileconf", "cpp_include", "configs", "tests/data"):
        sources += sorted(path for path in (arguments.checkout / top).rglob("*.*") if path.suffix != ".pyc")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources if path.is_file())).hexdigest()
    folder: Path = arguments.cache.resolve() / f"{digest[:16]}-{arguments.seed}{'-quick' * arguments.quick}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as parent:
            draft = Path(parent, "draft")
            draft.mkdir()
            options = [f"--seed={arguments.seed}", *(f"--rows={path.resolve()}" for path in arguments.rows)]
            answers = answers_of(arguments.checkout, draft, *options, *["--quick"] * arguments.quick)
            (draft / "answers.json").write_text(answers)
            if not folder.exists():  # Another run may have been first.
                draft.rename(folder)
    return folder


def answer(arguments: Namespace) -> dict[str, Any]:
    """Runs the commands of a folder. In an empty one, it first writes them and their inputs."""
    from released.surface import PUBLIC_FILES
    from support.commands import run_here

    os.chdir(arguments.answer_in)
    listed = Path("commands.json")
    if not listed.exists():
        listed.write_text(json.dumps(write_inputs(arguments), indent=1))
    answers = {}
    for name, command in json.loads(listed.read_text()).items():
        if arguments.only not in name:
            continue
        if command[0] == "build":
            with tempfile.TemporaryDirectory() as out:
                exit_code = run_here(*command, "-o", out).exit_code
                manifest = json.loads(Path(out, "manifest.json").read_text()) if exit_code == 0 else {}
                paths = (path.relative_to(out).as_posix() for path in Path(out).rglob("*.*"))
                files = sorted(filter(PUBLIC_FILES.match, paths))
            answers[name] = [exit_code, files, manifest.get("tables"), manifest.get("kernels")]
        else:
            exit_code, stdout, stderr = run_here(*command)
            printed = json.loads(stdout) if stdout and "json" in command else stdout.splitlines()
            answers[name] = [exit_code, printed, stderr.splitlines()]
    return answers


def write_inputs(arguments: Namespace) -> Commands:
    shutil.copytree(arguments.checkout / "configs", "configs")
    shutil.copytree(arguments.checkout / "tests" / "data" / "import", "import")
    shutil.copytree(STORED, "stored")
    commands = {}
    for tables in ("configs", "stored"):
        commands[f"build {tables}"] = ["build", tables]
        commands[f"list {tables}"] = ["list", tables]
    commands["check stored"] = ["check", "stored", "--format", "json"]
    for path in sorted(Path("import").iterdir()):
        commands[f"import {path.name}"] = ["import", str(path)]
        flags = "--targets gfx942" + " --dtype fp16 --layout rcr" * ("fmha" not in path.name)
        commands[f"import {path.name} with flags"] = ["import", str(path), *flags.split()]
    draw = random.Random(arguments.seed)
    return commands | dict(check_commands(arguments, draw)) | dict(lookup_commands(arguments, draw))


def check_commands(arguments: Namespace, draw: random.Random) -> Iterator[tuple[str, list[str]]]:
    from released.surface import OPS

    for op in OPS:
        examples, labels = list(rule_examples(op)), list(labelled_rows(op, arguments))
        known = examples + labels
        drawn = [mutated(draw.choice(known), known, draw) for _ in range(150 if arguments.quick else 600)]
        if arguments.quick:
            labels = draw.sample(labels, min(len(labels), 90))
        for kind, rows in (("examples", examples), ("labels", labels), ("random", drawn)):
            for number, ck in enumerate(REVISIONS):
                # In a quick run each revision gets a third of the rows, but every example gets the default.
                is_shared = arguments.quick and (kind != "examples" or ck)
                path = write_table(f"{op}_{kind}_{number}", op, rows[number::3] if is_shared else rows)
                yield " ".join(["check", op, kind, *ck]), ["check", path, *ck, "--format", "json"]
        for number in range(2 if arguments.quick else 10):
            rows = dispatch_rows(op, draw)
            old = write_table(f"{op}_dispatch_{number}", op, rows, usage="dispatch")
            new = write_table(
                f"{op}_shuffled_{number}", op, draw.sample(rows, len(rows) - 2), usage="dispatch"
            )
            yield f"check {op} dispatch {number}", ["check", old]
            # Their fixes must agree with other rows, also on the targets where they are legal.
            wider = [row | {"targets": [row["targets"], draw.choice(TARGETS)]} for row in rows]
            mixed = [
                draw.choice([row, wide, mutated(row, rows, draw)])
                for row, wide in zip(rows, wider, strict=True)
            ]
            yield (
                f"check {op} dispatch {number} refused",
                ["check", write_table(f"{op}_mixed_{number}", op, mixed, "dispatch")],
            )
            yield f"diff {op} {number}", ["diff", old, new, "--format", "json"]
            yield f"diff {op} {number} as text", ["diff", old, new]


def write_table(name: str, op: str, rows: list[Row], usage: str = "candidates") -> str:
    lines = [f"tileconf: 1\nop: {op}\nusage: {usage}\nrows:", *(f"  - {json.dumps(row)}" for row in rows)]
    Path(f"{name}.yaml").write_text("\n".join(lines) + "\n")
    return f"{name}.yaml"


def rule_examples(op: str) -> Iterator[Row]:
    """Each rule's failing example, as `explain` prints it."""
    from released.surface import codes
    from support.commands import run_here

    for code in codes(None)[op]:
        # A code that is about the table, and is no rule, has no example.
        for table in re.split("```(?:yaml)?", run_here("explain", code, "--op", op).stdout)[1:2]:
            yield yaml.safe_load(table)["rows"][0]


def labelled_rows(op: str, arguments: Namespace) -> Iterator[Row]:
    for path in [*sorted((arguments.checkout / "tests" / "data").rglob("*.jsonl")), *arguments.rows]:
        for label in map(json.loads, path.read_text().splitlines()):
            target = {"targets": label["target"]} if "target" in label else {}
            if label.get("op") == op and "row" in label:
                yield target | label["row"]
            elif "op" not in label and path.name.startswith(op):
                yield target | {key: value for key, value in label.items() if key not in NOT_OF_THE_ROW}


def mutated(row: Row, others: list[Row], draw: random.Random) -> Row:
    """A few fields taken from other rows, or scaled, which keeps a row near the rules' edges."""
    row = dict(row)
    for _ in range(draw.randint(1, 3)):
        key, value = draw.choice(list(draw.choice(others).items()))
        if key == "targets":
            row[key] = draw.choice(TARGETS)
        elif key in ("tile", "warps", "bm0", "bn0", "bk4") and key in row:
            sizes = list(map(int, re.findall(r"\d+", str(row[key])))) or [1]
            axis = draw.randrange(len(sizes))
            sizes[axis] = max(1, int(sizes[axis] * draw.choice([0.5, 1.5, 2])))
            row[key] = sizes if len(sizes) > 1 else sizes[0]
        else:
            row[key] = value
    return row


def dispatch_rows(op: str, draw: random.Random) -> list[Row]:
    """A stored table's rows, repeated under random bounds, so that some are shadowed and leave holes."""
    name = {"gemm": "gemm_features", "fmha_bwd": "fmha_bwd_dispatch"}.get(op, op)
    table = yaml.safe_load((STORED / f"{name}.yaml").read_text())
    axes = ("seqlen_q", "seqlen_k", "grid") if op == "fmha_bwd" else ("m", "n", "k")
    return [
        {"targets": table["targets"], **table["defaults"], **draw.choice(table["rows"][:3])}
        | {
            "when": {
                axis: {draw.choice(["min", "max"]): draw.choice(SIZES)} for axis in draw.sample(axes, count)
            }
        }
        for count in draw.choices([0, 1, 2], [1, 4, 4], k=8)
    ]


def lookup_commands(arguments: Namespace, draw: random.Random) -> Iterator[tuple[str, list[str]]]:
    from released.surface import LOOKUPS

    for table, problem in LOOKUPS.items():
        for number in range(4 if arguments.quick else 30):
            flags = re.sub(
                r"(--[mnk]|--seqlen-.) \d+", lambda flag: f"{flag[1]} {draw.choice(SIZES)}", problem
            )
            flags = re.sub(r" --stride-. \d+", "", flags) + " --format json" * (number % 2)
            yield f"lookup {table} {number}", ["lookup", "stored", "--table", table, *flags.split()]


def show_difference(name: str, released: Any, now: Any) -> bool:
    old, new = list(flattened(released)), list(flattened(without_new_keys(now, released)))
    if old == new:
        return False
    lines = [
        line for line in difflib.unified_diff(old, new, n=0) if not line.startswith(("@@", "---", "+++"))
    ]
    print(f"{name}: {len(lines)} lines differ (- the other checkout, + the working tree)")
    for sign in "-+":
        for line in [line for line in lines if line.startswith(sign)][: MOST_LINES_SHOWN // 2]:
            print(f"  {line[:500]}")
    return True


def without_new_keys(now: Any, released: Any) -> Any:
    if isinstance(now, dict) and isinstance(released, dict):
        # The keys of a fix, or of a sweep's counts, are data.
        return {
            key: now[key] if key in ("fix", "dropped") else without_new_keys(now[key], value)
            for key, value in released.items()
            if key in now
        }
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return list(map(without_new_keys, now, released))
    return now


def flattened(value: Any) -> Iterator[str]:
    """A line for each line of text, kernel or diagnostic."""
    if isinstance(value, list):
        for each in value:
            yield from flattened(each)
    elif isinstance(value, dict) and not value.keys().isdisjoint({"kernels", "tables"}):
        yield from flattened(list(value.values()))
    else:
        yield value if isinstance(value, str) else json.dumps(value)


if __name__ == "__main__":
    sys.exit(main())
