"""Observes what users can rely on, through public interfaces only, so that it runs against any release.

tools/evidence/record_release.py stores these observations for a release, and the tests repeat them.
"""

import inspect
import json
import re
import shlex
from pathlib import Path

import tileconf

from support.commands import run_here

STORED = Path(__file__).parents[1] / "data" / "format-1"
OPS = ("gemm", "fmha_bwd", "grouped_gemm", "mx_gemm")
PUBLIC_FILES = re.compile(r"kernels/|include/tileconf/(tables|launch|kernels)/|manifest.json|sources.cmake")
LOOKUPS = {
    "dense": "--target gfx942 --dtype fp16 --layout rcr --m 512 --n 4096 --k 1000 --stride-a 1024 "
    "--stride-b 1024 --stride-c 4096 --split-k 1 --cu-count 304",
    "ragged": "--target gfx942 --dtype fp16,fp16,fp16 --layout rcr --m 3 --n 6 --k 12",
    "attention": "--target gfx950 --dtype bf16 --hdim 96 --seqlen-q 64 --seqlen-k 512 --grid 8 --mask causal",
    "experts": "--target gfx942 --dtype fp16 --layout rcr --group-m 100,0,28 --n 4096 --k 1024",
    "scaled": "--target gfx1250 --dtype fp4 --layout rcr --scale-block 16 --scale-type e4m3 "
    "--m 100 --n 4096 --k 1024",
}

# The keys of these objects are field names and rule codes, which depend on the tables.
_KEYED_BY_DATA = {"fix", "dropped", "fields", "example", "case", "where", "except"}
_OPTION = re.compile(r"^  (-\S.*?)(?:  .*)?$", re.M)
_STAND_IN_COMPILER = """#!/bin/sh
case "$*" in *gfx950*) grep -qs tileconf/ *.hip && echo "a.hpp:1:1: error: no" && exit 1; esac
while [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done
if [ "$1" = -o ]; then cp {assembly} "$2"; else echo clang version 1; fi
"""


def call_json(*arguments):
    finished = run_here(*arguments, "--format", "json")
    assert finished.stdout, finished.stderr
    return json.loads(finished.stdout)


def commands(_folder):
    """Each command's flags, as `--strict`, `--ck VALUE` or, for each choice, `--format json`."""
    names = re.findall(r"^    ([a-z][\w-]*)(?:  .*)?$", run_here("--help").stdout, re.M)
    return {"tileconf": _flags(), **{name: _flags(name) for name in names}}


def _flags(*command):
    flags = []
    for line in _OPTION.findall(run_here(*command, "--help").stdout):
        spellings = [spelling.split() for spelling in line.split(", ")]
        value = "".join(spellings[-1][1:])
        values = value.strip("{}").split(",") if value.startswith("{") else ["VALUE" if value else ""]
        flags += [f"{spelling[0]} {each}".strip() for spelling in spellings for each in values]
    return flags


def codes(_folder):
    """Each op's rule codes, and under `tables` those that `explain` lists for every op."""
    lines = {op: run_here("explain", "--op", op).stdout.splitlines() for op in OPS}
    of_tables = [line for line in lines["gemm"] if line.split()[1] in ("table", "input")]
    lines = {op: [line for line in lines[op] if line not in of_tables] for op in OPS} | {"tables": of_tables}
    return {owner: [line.split()[0] for line in each] for owner, each in lines.items()}


def stored_tables(_folder):
    """The kernels of each stored file in order, and the kernel that each lookup finds."""
    found = {}
    for kernel in tileconf.check(STORED).kernels:
        entry = f"{kernel.table} row {kernel.row} {kernel.dtype} {kernel.id} {kernel.name}"
        found.setdefault(Path(kernel.file).name, []).append(entry)
    winners = {table: _lookup(table)["tables"][0]["kernel"]["id"] for table in LOOKUPS}
    return found | {"list": run_here("list", STORED).stdout.split(), "lookup": winners}


def _lookup(table):
    return call_json("lookup", STORED, "--table", table, *LOOKUPS[table].split())


def build_output(folder):
    """The public files, and what the manifest says of each table and kernel."""
    written = tileconf.build(STORED, folder / "out").written
    manifest = json.loads((folder / "out" / "manifest.json").read_text())
    return {
        "files": sorted(filter(PUBLIC_FILES.match, written)),
        "manifest keys": _key_paths(manifest),
        "tables": {table["name"]: table for table in manifest["tables"]},
        "kernels": [
            " ".join(kernel[key] for key in ("table", "target", "id", "file", "function"))
            for kernel in manifest["kernels"]
        ],
    }


def json_keys(folder):
    """For each command that prints JSON, the path and type of every key."""
    dense = STORED / "gemm.yaml"
    refused, changed = folder / "refused.yaml", folder / "changed.yaml"
    refused.write_text(dense.read_text().replace("128x128x64, pad: true}", "128x128x512, pad: true}"))
    changed.write_text(dense.read_text().replace("max: 256", "max: 64").replace("128x192x64", "128x192x32"))
    printed = {
        "check": call_json("check", refused, STORED / "gemm_sweep.yaml"),
        "lookup": _lookup("dense"),
        "diff": call_json("diff", dense, changed),
        "verify": _verify_with_stand_ins(folder),
    }
    return {command: _key_paths(each) for command, each in printed.items()}


def _verify_with_stand_ins(folder):
    """The compiler fails on gfx950, and on any other target writes the same assembly."""
    compiler, core = folder / "compiler", folder / "ck" / "include" / "ck_tile" / "core.hpp"
    core.parent.mkdir(parents=True)
    core.touch()
    compiler.write_text(_STAND_IN_COMPILER.format(assembly=shlex.quote(str(STORED / "kernel.s"))))
    compiler.chmod(0o755)
    tables = [STORED / name for name in ("gemm_features.yaml", "grouped_gemm.yaml", "mx_gemm.yaml")]
    places = ["--ck", folder / "ck", "--compiler", compiler, "--cache", folder / "cache"]
    return call_json("verify", *tables, *places, "--targets", "gfx950,gfx1201,gfx1250", "--run")


def _key_paths(value):
    def walk(value, path):
        if value is not None:
            yield f"{path}: {type(value).__name__}"
        if isinstance(value, dict) and path.rpartition(".")[2].rstrip("[]") not in _KEYED_BY_DATA:
            for key, each in value.items():
                yield f"{path}.{key}"
                yield from walk(each, f"{path}.{key}")
        elif isinstance(value, list):
            for each in value:
                yield from walk(each, f"{path}[]")

    return sorted(set(walk(value, "")))


def python_api(folder):
    """The public names, each function's parameters, and the attributes of what the functions return."""
    (folder / "empty.yaml").touch()
    tables = tileconf.load([STORED / "gemm.yaml", folder / "empty.yaml"])
    report = tileconf.check(tables)
    built = tileconf.build(STORED / "gemm.yaml", folder / "out", check_only=True)
    objects = [tables, report, report.kernels[0], report.diagnostics[0], built, tileconf.TableError(report)]
    return {
        "names": tileconf.__all__,
        "parameters": {name: _parameters(getattr(tileconf, name)) for name in ("load", "check", "build")},
        "attributes": {
            name: [each for each in dir(instance) if not each.startswith("_") and each not in dir(Exception)]
            for name in tileconf.__all__
            for instance in objects
            if type(instance) is getattr(tileconf, name)
        },
    }


def _parameters(function):
    return [
        ("keyword" if each.kind == each.KEYWORD_ONLY else f"position {position}")
        + f" {each.replace(annotation=each.empty)}"
        for position, each in enumerate(inspect.signature(function).parameters.values())
    ]


OBSERVATIONS = (commands, codes, stored_tables, build_output, json_keys, python_api)


def lost(released, now, path=""):
    """What `released` has and `now` lacks or has changed. Mappings and lists may have grown."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            yield from lost(value, now[key], f"{path}/{key}") if key in now else [f"{path}/{key} is gone"]
    elif isinstance(released, list) and isinstance(now, list):
        yield from (f"{path}: {each} is gone" for each in released if each not in now)
    elif released != now:
        yield f"{path}: {released} is now {now}"
