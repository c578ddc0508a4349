"""Rows and problems of the toy, for the contract suite."""

from pathlib import Path
from typing import ClassVar

from ops.toy.config import ToyProblem
from support.samples import EXTENTS, SIZES, SMALL_SIZES, Samples

ROW = {"dtype": "fp16", "reduction": "sum", "height": 4, "width": 64}


class Toy(Samples):
    shipped_tables = Path(__file__).with_name("toy.yaml")
    fix_choices: ClassVar = {
        "targets": ["gfx942", "gfx950", "gfx1201"],
        "dtype": ["fp16", "fp32"],
        "reduction": ["sum", "max"],
        "height": [2, 6, 20, 512],
        "width": [64, 96, 4096, 65536],
        "waves": [1, 3, 4, 7],
    }
    key_fields = ("dtype", "reduction")
    obvious_fixes = ((ROW | {"width": 16384}, {"height": 2}),)
    tunings = tuple(ROW | {"width": width, "pad": pad} for width in (32, 64, 96) for pad in (False, True))
    dispatch_rows = tuple(
        row | {"dtype": ["fp16", "fp32"], "reduction": reduction}
        for row in tunings
        for reduction in ("sum", "max")
    )
    read_arguments = """
        ToyArgs args{one_of({DataType::FP16, DataType::FP32})};
        args.reduction = one_of({ToyReduction::sum, ToyReduction::max});
        args.problem = {next(), next()};
        const auto* row = t::select(args.problem, args.dtype, args.reduction, target);
    """

    def draw_problem(self, draw):
        return ToyProblem(*draw.choices(EXTENTS, k=2))

    def draw_values(self, draw):
        return {name: draw.choice(SMALL_SIZES) for name in ToyProblem._fields}

    def problem_of(self, values):
        return ToyProblem(**values)

    def draw_question(self, draw):
        dtype, reduction = draw.randrange(2), draw.randrange(2)
        sizes = {name: draw.choice(SIZES) for name in ToyProblem._fields}
        flags = {"dtype": ("fp16", "fp32")[dtype], "reduction": ("sum", "max")[reduction], **sizes}
        return "gfx950", flags, [dtype, reduction, *sizes.values()]


SAMPLES = Toy()
