"""What the contract suite needs of an op. Each op has a SAMPLES in tests/ops/<op>/samples.py."""

from abc import ABC, abstractmethod
from importlib import import_module
from typing import ClassVar

from support.helpers import ROOT

# Near the edges of small tiles.
SMALL_SIZES = (1, 2, 8, 12, 16, 24, 63, 64, 65, 96, 128, 129, 192, 256, 384, 512)
# From none to more than a kernel can address. The usual ones stand twice.
SIZES = (
    0,
    1,
    7,
    8,
    16,
    17,
    32,
    40,
    64,
    64,
    96,
    100,
    128,
    128,
    256,
    257,
    1000,
    1001,
    1024,
    4096,
    65536,
    2**31,
)
EXTENTS = (
    0,
    1,
    7,
    8,
    16,
    32,
    32,
    63,
    64,
    64,
    128,
    256,
    1000,
    1001,
    1024,
    1024,
    4096,
    65536,
    2**31 - 1,
    2**31,
)


class Samples(ABC):
    """`draw` is always a seeded random.Random."""

    shipped_tables = ROOT / "configs"

    # Fixes. Each of these targets has a legal kernel for each of these keys, but most rows are illegal.
    fix_choices: ClassVar[dict]
    key_fields = ("dtype", "layout")  # which no fix may change
    obvious_fixes = ()  # pairs of a row and its fix

    # Python against C++.
    @abstractmethod
    def draw_problem(self, draw):
        """An argument of `Op.can_run`, of any size."""

    # `diff`.
    tunings: ClassVar[tuple]  # legal rows for gfx950

    @abstractmethod
    def draw_values(self, draw):
        """A small problem, by the names that `diff` gives its examples."""

    @abstractmethod
    def problem_of(self, values):
        """The same, as an argument of `Op.can_run`."""

    def key(self, keys, values):
        """Of the keys of a table of `tunings`, the one that `select` looks under."""
        return next(iter(keys), None)

    def draw_bounds(self, name, draw, sizes):
        """The value of one key of `when`."""
        low, high = sorted(draw.choices(sizes, k=2))
        return draw.choices([low, {"min": low}, {"max": high}, {"min": low, "max": high}], [1, 2, 2, 2])[0]

    # `lookup` against `launch`.
    dispatch_rows: ClassVar[tuple]  # legal rows, with no `when`; by default for gfx950
    read_arguments: ClassVar[str]  # C++ that sets `args` from next() and one_of({...}), and `row` by `select`

    @abstractmethod
    def draw_question(self, draw):
        """A target, the flags of `lookup`, and the same problem as numbers for `read_arguments`."""


class GemmSamples(Samples):
    def draw_values(self, draw):
        sizes = {name: draw.choice(SMALL_SIZES) for name in "mnk"}
        return sizes | {"cu_count": draw.choice([0, 64, 80, 304]), "split_k": draw.choice([1, 1, 2])}

    def draw_options(self, draw):
        return {"stride_a": draw.choice([0, 0, 4096]), "split_k": draw.choice([1, 1, 2, 64])}


def samples_of(op_name):
    return import_module(f"ops.{op_name}.samples").SAMPLES
