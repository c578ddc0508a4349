"""The tile tables of CK's fmha_bwd.py."""

import csv
import re

import pytest

import tileconf
from tileconf._ops.fmha_bwd.names import REQUIRED

from support.helpers import DATA, ROOT
from support.import_bench import GFX942, run_import, sample

SCRIPT = sample("fmha_bwd.py.txt")
TILE = (
    "FmhaBwdDQDKDVTileSize(32, 128, 64, 32, 64, 32, 32, 64, 64, "
    "1, 4, 1, 4, 1, 1, 1, 4, 1, 16, 16, 32, 16, 16, 16, 1)"
)


def dispatch(kernels):
    """For each key, the kernels and their bounds in the order tried."""
    keys = {}
    for kernel in kernels:
        keys.setdefault((kernel.target, kernel.dtype, kernel._config.hdim_q), []).append(
            (kernel.id, kernel._when)
        )
    return keys


def shipped():
    return dispatch(tileconf.check(sorted((ROOT / "configs").glob("fmha_bwd_*"))).kernels)


def excerpt(*lines):
    return "def get_dq_dk_dv_tiles(dtype, tr_load):\n" + "".join(f"    {line}\n" for line in lines)


def tiles(*calls):
    return excerpt("return [] if tr_load == 't' else [", *(f"    {call}," for call in calls), "]")


def test_upstreams_tiles_give_the_shipped_table(tmp_path):
    families = {}
    with (DATA / "fmha-bwd-tiles.csv").open() as stream:
        for row in csv.DictReader(stream):
            numbers = [{"yes": "True", "no": "False"}.get(cell, cell) for cell in row.values()]
            named = [f"{name}={number}" for name, number in zip(row, numbers, strict=True)]
            families.setdefault(row["family"], []).append(
                f"        if dtype in {row['dtypes']!r} and (tr_load == 't') == {numbers[2]}:\n"
                f"          found.append(FmhaBwdDQDKDVTileSize({', '.join(numbers[3:28] + named[28:-1])}))\n"
            )
    script = "".join(
        f"class Factory{family.title()}:\n    def get_dq_dk_dv_tiles(dtype, tr_load):\n        found = []\n"
        f"{''.join(lines)}        return found\n"
        for family, lines in families.items()
    )
    outcome = run_import(tmp_path, script, "--strict")
    assert "37 rows read: 37 kept" in outcome.said
    assert dispatch(outcome.kernels) == shipped()


def test_the_file_in_ck(toolchain, tmp_path):
    path = toolchain.ck_include.parent / "example/ck_tile/01_fmha/codegen/ops/fmha_bwd.py"
    found, current = dispatch(run_import(tmp_path, path, "--strict").kernels), shipped()
    assert {target for target, _, _ in found} == {"gfx90a", "gfx942", "gfx950", "gfx1200", "gfx1201"}
    # The one tile that has changed since.
    assert {key for key in found if found[key] != current[key]} == {
        ("gfx950", "fp16", 64),
        ("gfx950", "bf16", 64),
    }


def test_classes_keywords_and_conditions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = run_import(tmp_path, SCRIPT)
    found = dispatch(outcome.kernels)
    assert not (tmp_path / "ran").exists()
    assert "6 rows read: 6 kept" in outcome.said
    assert found.keys() == {("gfx1250", "fp16", 128)} | {
        (target, dtype, hdim)
        for target in ("gfx90a", "gfx942", "gfx950")
        for dtype in ("fp16", "bf16")
        for hdim in (64, 128)
    }
    assert [when for _, when in found["gfx950", "bf16", 128]] == [
        {"seqlen_q": (1, 16), "mask": (0, 0)},
        {"seqlen_k": (1, 512)},
        {},
    ]
    assert [sorted(when) for _, when in found["gfx1250", "fp16", 128]] == [
        ["grid", "seqlen_q"],
        ["mask", "seqlen_q"],
        [],
    ]


def test_flags_choose_the_tables(tmp_path):
    outcome = run_import(tmp_path, SCRIPT, "--targets", "gfx908,gfx1100", "--dtype", "fp16")
    assert dispatch(outcome.kernels).keys() == {("gfx908", "fp16", 64), ("gfx908", "fp16", 128)}
    assert "the file has no tile for gfx1100" in outcome.said
    assert "6 rows read: 2 kept, 4 for other targets or dtypes" in outcome.said


def test_an_older_file_has_a_dict_and_no_targets(tmp_path):
    script = (
        "def get_fmha_bwd_dq_dk_dv_tile_ppl_dict_from_dtype(dtype):\n"
        f"    if dtype == 'fp16' or dtype == 'bf16':\n        return {{'64': [{TILE}, 'kr_ktr_vr']}}\n"
    )
    assert run_import(tmp_path, script).code == 2
    assert run_import(tmp_path, script, *GFX942).table["rows"] == [
        {"hdim": "64", "bm0": "32", "bn0": "128", "bk4": "32"}
    ]


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        (TILE, "repeat]: repeats line 3"),
        (TILE.replace("128", "64"), "conflict]: never chosen: every problem that it can run goes to line 3"),
        (TILE.replace("128", "100"), "illegal]: on gfx942 it breaks"),
        (TILE.replace("128, 64, 32", "128, 64, 16"), "illegal]: bk1 is 16"),
        (TILE.replace("128", "'wide'"), "unreadable]: the tile's F_bn0 is no whole number"),
    ],
)
def test_a_tile_that_is_left_out_is_located(call, warning, tmp_path):
    outcome = run_import(tmp_path, tiles(TILE, call), *GFX942, "--dtype", "fp16")
    assert f"in:4:9: warning[{warning}" in outcome.said
    assert len(outcome.kernels) == 1


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("qdo_slots", "lds_acc", "the tile sets lds_acc, for which a row has no field"),
        ("seqlen_k <=", "nhead_k <=", "`when` cannot state the tile's condition"),
    ],
)
def test_what_a_row_cannot_say_is_not_ignored(old, new, warning, tmp_path):
    assert f"warning[unreadable]: {warning}" in run_import(tmp_path, SCRIPT.replace(old, new)).said


@pytest.mark.parametrize(
    ("script", "error"),
    [
        (excerpt("if os.getenv('WIDE'):", f"    return [{TILE}]"), "2:8: .*'os' is not defined in this file"),
        (f"T = [{TILE}]\nT.reverse()\n" + excerpt("return T"), "2:1: .*the attribute 'reverse'"),
        (tiles(TILE.replace(", 1)", ")")), "3:9: .*missing 1 required .*F_occupancy"),
        (excerpt(f"return [{TILE}] + get_dq_dk_dv_tiles(dtype, tr_load)"), r"2:\d+: .*RecursionError"),
        (excerpt(f"t = [{TILE}]", "for _ in range(99):", "    t += t"), "4:9: .*too large"),
        (excerpt(f"return [{TILE}"), r"2:12: error\[syntax\]"),
    ],
    ids=range(6),
)
def test_what_cannot_be_worked_out_is_an_error(script, error, tmp_path):
    outcome = run_import(tmp_path, script, *GFX942)
    assert outcome.code == 1
    assert re.match(f"in:{error}", outcome.said)


# Each edit below makes Python give other tiles than this file does.
EDITED = """\
import os
from dataclasses import dataclass, field, replace
@dataclass(frozen=True)
class FmhaBwdDQDKDVTileSize:
    {fields}
def tile(hdim, bn0):
    warps = (1, 4, 1, 4, 1, 1, 1, 4, 1, 16, 16, 32, 16, 16, 16)
    return FmhaBwdDQDKDVTileSize(16, bn0, hdim, 16, hdim, 16, 32, hdim, hdim, *warps, 1)
BN0 = 128
HDIMS = [64, 128]
def more(tiles):
    return tiles
{above}
class FactoryGfx9:
    BN0 = 32
    @staticmethod
    {decorator}
    def get_dq_dk_dv_tiles(dtype, tr_load):
        tiles = [tile(hdim, BN0) for hdim in HDIMS if tr_load == "f"]
        more(tiles)
        return tiles
def get_factory(target):
    return FactoryGfx9
{below}
"""
FIELDS = "; ".join(f"F_{name}: int" for name in REQUIRED)


def edited(above="", decorator="", below=""):
    return EDITED.format(fields=FIELDS, above=above, decorator=decorator, below=below)


def imported_tiles(folder, script):
    outcome = run_import(folder, script, *GFX942, "--dtype", "fp16")
    assert outcome.code == 0, outcome.said
    return sorted((kernel._config.hdim_q, kernel._config.bn0) for kernel in outcome.kernels)


def pythons_tiles(script):
    names = {"__name__": __name__}
    exec(script, names)
    found = names["get_factory"]("gfx942").get_dq_dk_dv_tiles("fp16", "f")
    return sorted((each.F_bhdq, each.F_bn0) for each in found)


FOLLOWED = {
    "a filtering decorator": edited(
        "def only(get):\n  def kept(*a, **k):\n"
        "    return [t for t in get(*a, **k) if t.F_bhdq == 64]\n  return kept",
        "@only",
    ),
    "+= on an argument": edited("def more(tiles):\n  tiles += [tile(256, 64)] if tiles else []"),
    "+= on another name for a list": edited(below="OTHER = HDIMS\nOTHER += [256]\nBN0 = 64"),
    "a default from before a change": edited(
        "def more(tiles, bn0=BN0 // 2):\n  tiles.extend([tile(256, bn0)] if tiles else [])\nBN0 = 64"
    ),
    "a list that grows as it is walked": edited(
        "HDIMS = [64]\nBN0 = 64\nfor each in HDIMS:\n  if each < 256:\n    HDIMS.append(2 * each)"
    ),
    "a generator that is used up": edited(
        "def twice(items):\n  return [*items][:1] + [*items]\nHDIMS = twice(h for h in HDIMS)"
    ),
    "a decorator that replaces a class": edited(
        below="class Small:\n  def get_dq_dk_dv_tiles(d, t):\n    return [tile(64, 64)] if t == 'f' else []\n"
        "def swap(c):\n  return Small\n@swap\nclass FactoryGfx9:\n  pass"
    ),
    "a diamond of factories": edited(
        below="class A(FactoryGfx9):\n  pass\nclass B(FactoryGfx9):\n  def get_dq_dk_dv_tiles(d, t):\n"
        "    return [tile(64, 64)] if t == 'f' else []\nclass FactoryGfx9(A, B):\n  pass"
    ),
    "a default factory": edited(
        "def few():\n  return [64]\n@dataclass\nclass Setup:\n  hdims: list = field(default_factory=few)\n"
        "HDIMS = Setup().hdims"
    ),
    "a lambda": edited("HDIMS = (lambda first, last=256: [first, last])(64)\nBN0 = 64"),
    "a union of sets": edited("KEPT = frozenset({32}) | set([64])\nHDIMS = [h for h in HDIMS if h in KEPT]"),
    "an instance that is called": edited(
        "class Half:\n  def __call__(self, n):\n    return n // 2\nBN0 = Half()(BN0)"
    ),
    "a deep copy": edited(
        "import copy\nBOTH = copy.deepcopy([HDIMS, HDIMS])\nBOTH[0].append(256)\nBN0 = 32 * len(HDIMS)\n"
        "HDIMS = BOTH[1]"
    ),
    "a shallow copy": edited("from copy import copy\ncopy([HDIMS])[0].append(256)\nBN0 = 64"),
    "a loop over a generator, which is lazy": edited(
        "BN0 = 64\nfor each in (h for h in [256, 192] if len(HDIMS) < 3):\n  HDIMS.append(each)"
    ),
}


@pytest.mark.parametrize("script", FOLLOWED.values(), ids=FOLLOWED)
def test_an_edit_gives_pythons_tiles(script, tmp_path):
    assert imported_tiles(tmp_path, script) == pythons_tiles(script) != pythons_tiles(edited())


STOPPED = {
    "a later import": edited(below="from mine import BN0  # here"),
    "a later import, renamed": edited(below="import mine as HDIMS  # here"),
    "a later import of everything": edited(below="from mine import *  # here"),
    "an import in a try": edited(below="try:  # here\n  from mine import BN0\nexcept ImportError:\n  pass"),
    "everything, in a try": edited(below="try:  # here\n  from mine import *\nexcept ImportError:\n  pass"),
    "an import in a function": edited("def more(tiles):\n  from mine import tile  # here\n  tile(tiles)"),
    "an imported chooser": edited(below="from mine import get_factory  # here"),
    "an imported builtin": edited("from mine import len  # here\nBN0 = len('a')"),
    "a call that sets a global": edited(below="def set_up():\n  global BN0  # here\n  BN0 = 64\nset_up()"),
    "a call whose result is kept": edited(
        below="def inner():\n  if os.getenv('X'):  # here\n    HDIMS.append(256)\n"
        "def outer():\n  inner()\nDONE = outer()"
    ),
    "the environment": edited(below="if os.environ.get('X'):  # here\n  BN0 = 64"),
    "a pop whose result is kept": edited(below="LAST = HDIMS.pop()  # here"),
    "a change through another name": edited(below="BOTH = {'h': HDIMS}\nBOTH['h'].reverse()  # here"),
    "a change through an unknown name": edited(below="L = HDIMS if os.name else []  # here\nL.append(256)"),
    "a foreign function": edited(below="import mine\nmine.patch(FactoryGfx9)  # here"),
    "a patched class": edited(below="FactoryGfx9.get_dq_dk_dv_tiles = more  # here"),
    "globals()": edited(below="globals()['BN0'] = 64  # here"),
    "exec": edited(below="exec(open('local.py').read())  # here"),
    "sys.modules": edited(below="import sys\nsetattr(sys.modules[__name__], 'BN0', 64)  # here"),
    "a definition in a with": edited(below="with open('x'):  # here\n  def more(tiles):\n    tiles.clear()"),
    "a while loop": edited(below="while BN0 > 64:  # here\n  BN0 //= 2"),
    "del": edited(below="del HDIMS[0]  # here"),
    "a foreign decorator": edited("import functools", "@functools.cache  # here"),
    "a list that outlives the call": edited("def more(tiles):\n  HDIMS.append(256)  # here"),
    "a default that outlives the call": edited("def more(tiles, seen=[]):\n  seen += tiles  # here"),
    "the order of a set": edited("HDIMS = list({128, 64})  # here"),
    "a set that grows": edited("A = B = {64}\nA |= {128}  # here\nHDIMS = [h for h in HDIMS if h in A]"),
    "a deep copy of a changed list": edited(
        "import copy\nALL = [HDIMS]\nHDIMS.pop()  # here\nHDIMS = copy.deepcopy(ALL)[0]"
    ),
    "a called instance that sets a global": edited(
        "class Set:\n  def __call__(self):\n    global BN0  # here\n    BN0 = 64\nSET = Set()\nSET()"
    ),
    "a generator that is kept": edited("HDIMS = (h for h in [64, 128])  # here"),
    "a special method": edited(
        "class Wide:  # here\n  def __bool__(self):\n    return 0\nBN0 = Wide() and 64"
    ),
    "a foreign base": edited(below="import mine\nclass FactoryGfx9(mine.Base, FactoryGfx9):  # here\n  pass"),
    "a failing assertion": edited("def more(tiles):\n  assert len(tiles) > 9  # here"),
    "a filter in the generator's loop": edited(
        below="def get_bwd_blobs(factory):\n  tiles = factory.get_dq_dk_dv_tiles('fp16', 'f')\n"
        "  tiles = tiles[:1]  # here\n  for each in itertools.product(tiles, 'tf'):\n    pass"
    ),
}


@pytest.mark.parametrize("script", STOPPED.values(), ids=STOPPED)
def test_an_edit_that_cannot_be_followed_stops_at_its_line(script, tmp_path):
    outcome = run_import(tmp_path, script, *GFX942)
    assert outcome.code == 1
    assert outcome.said.startswith(f"in:{script[: script.index('# here')].count(chr(10)) + 1}:"), outcome.said


def test_what_the_tiles_do_not_depend_on_is_passed_over(tmp_path):
    script = edited(
        "import logging\nfrom typing import List\nLOG = logging.getLogger(__name__)\nprint(HDIMS)\n"
        "Tiles = List[FmhaBwdDQDKDVTileSize]\nHOME = os.getenv('HOME', str(BN0))",
        below="import functools\nclass Pool:\n  @functools.cached_property\n"
        "  def text(self):\n    return HDIMS\n"
        "if __name__ == '__main__':\n  HDIMS.clear()",
    )
    assert imported_tiles(tmp_path, script) == pythons_tiles(script) == [(64, 128), (128, 128)]
