"""Takes a HIP compiler's place and replays what one once wrote.

usage: stand_in_compiler.py FOLDER COMPILER-ARGUMENTS...

FOLDER/script.json maps a text to what happens when the source or the arguments hold it. Each compile leaves
a line in FOLDER/calls.jsonl.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

folder, arguments = Path(sys.argv[1]), sys.argv[2:]
script = json.loads((folder / "script.json").read_text())
if arguments == ["--version"]:
    print(script.get("version", "stand-in clang version 1"), f"InstalledDir: {folder}", sep="\n")
    sys.exit()

source = Path("kernel.hip").read_text()
step = next((step for text, step in script.items() if text in f"{source} {arguments}"), {})
call = {"source": source, "arguments": arguments, "pids": [os.getpid()], "parent": os.getppid()}
if step.get("hang"):
    call["pids"].append(subprocess.Popen(["sleep", "600"]).pid)
with (folder / "calls.jsonl").open("a") as calls:
    calls.write(json.dumps(call) + "\n")

if step.get("hang"):
    time.sleep(600)
while "wait_for" in step and folder.exists() and not (folder / step["wait_for"]).exists():
    time.sleep(0.05)
if "append_to" in step:
    with open(step["append_to"], "a") as changed:
        changed.write("\n")
if "signal" in step:
    os.kill(os.getpid(), step["signal"])
if "exit" in step:
    print(step.get("says", ""), file=sys.stderr)
    sys.exit(step["exit"])

canned = Path(__file__).with_name("fmha_bwd.s" if "fmha_bwd" in source else "gemm.s").read_text()
copies = []
for kernel in re.findall(r"^struct (\w+) {", source, re.M) or [""]:
    copies.append(re.sub(r"\w\w_gfx942_[0-9a-f]{12}", kernel, canned) if kernel else canned)
    for pattern, replacement, *count in (
        step.get("edit", ()) if step.get("edit_kernel", kernel) == kernel else ()
    ):
        copies[-1] = re.sub(pattern, replacement, copies[-1], count=sum(count))
assembly = copies[0]
if len(copies) > 1:
    code, metadata = zip(*(each.split("\t.amdgpu_metadata\n") for each in copies))  # noqa: B905
    assembly = "".join([*code, "\t.amdgpu_metadata\n", *metadata])
Path(arguments[arguments.index("-o") + 1]).write_text(assembly)
