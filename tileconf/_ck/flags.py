"""The compiler flags of CK's own build. The manifest, CMake and `verify` all take them from here.

Each flag is one argument, so an LLVM option is spelt `-mllvm=OPTION`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Flags(NamedTuple):
    required: tuple[str, ...] = ()  # Every supported clang takes these.
    optional: tuple[str, ...] = ()  # Each is added if the compiler takes it.

    def overridden_by(self, other: "Flags") -> "Flags":
        """Both sets. Where they set the same thing, the other's value is kept."""
        taken = set(map(setting_of, other.required + other.optional))
        if not taken:
            return self

        def kept(flags: Iterable[str]) -> tuple[str, ...]:
            return tuple(flag for flag in flags if setting_of(flag) not in taken)

        return Flags(kept(self.required) + other.required, kept(self.optional) + other.optional)


def setting_of(flag: str) -> str:
    """What a flag sets, whatever the value: `-fno-x`, `-fx`, `-Dx=1` and `-mllvm=-x=0` all set `x`."""
    return re.sub(r"^(?:-mllvm=)?-+(?:[DU]|f(?:no-)?|(O).*)?|=.*", r"\1", flag)


# The most terms of a fold expression, which CK unrolls with. It is clang 22's default; CK's build has 1024.
LONGEST_FOLD = 2048

NO_FLAGS = Flags()
# CK's top-level CMakeLists.txt. CK counts on -O3's inlining to keep its tiles in registers.
EVERY_KERNEL = Flags(
    ("-O3",),
    (
        "-fno-offload-uniform-block",
        "-mllvm=--lsr-drop-solution=1",
        "-mllvm=-enable-post-misched=0",
        "-mllvm=-amdgpu-coerce-illegal-types=1",
        f"-fbracket-depth={LONGEST_FOLD}",
        # This one is not CK's. Without it LLVM moves a thread's scratch memory, such as the descriptors of
        # CK's raw stores, to LDS that the tile leaves free. No rule could predict the LDS size then.
        "-mllvm=-disable-promote-alloca-to-lds",
    ),
)
# CK's build has these too. They are off unless asked for, as clang 22 takes four times as long with them.
INLINE_ALL = Flags(optional=("-mllvm=-amdgpu-early-inline-all=true", "-mllvm=-amdgpu-function-calls=false"))

# CK's attention example, and FlashAttention. Without denormals, exp2 is one instruction.
FLUSH_DENORMALS = Flags(("-fgpu-flush-denormals-to-zero",))
# Forward attention folds log2(e) into its scale. The soft cap and the transposing pipeline need that.
FAST_EXP2 = Flags(("-DCK_TILE_FMHA_FWD_FAST_EXP2=1",))
# Before HIP 7, CK would truncate to bf16.
ROUND_TO_BF16 = Flags(("-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3",))
# For a pipeline that counts on the scheduler after register allocation.
POST_RA_SCHEDULER = Flags(optional=("-mllvm=-enable-post-misched=1",))
# Classic CK's instances of the block-scaled GEMM.
REVERSE_LOCAL_ASSIGNMENT = Flags(optional=("-mllvm=-greedy-reverse-local-assignment=1",))


def kernel_flags(*additions: Flags) -> Flags:
    flags = EVERY_KERNEL
    for each in additions:
        flags = flags.overridden_by(each)
    return flags
