"""The flags that kernels are compiled with must allow what the rules allow."""

import pytest

from tileconf._ck.flags import LONGEST_FOLD, kernel_flags

from support.helpers import compile_cxx


@pytest.mark.parametrize(("terms", "builds"), [(LONGEST_FOLD, True), (LONGEST_FOLD + 1, False)])
def test_clang_unrolls_exactly_the_folds_that_the_rules_accept(toolchain, terms, builds):
    source = f"""
        #include <utility>
        template <int... I> void unroll(std::integer_sequence<int, I...>) {{ (void(I), ...); }}
        void kernel() {{ unroll(std::make_integer_sequence<int, {terms}>{{}}); }}
    """
    flags = [flag for flag in kernel_flags().optional if "bracket-depth" in flag]
    host_only = ("--offload-arch=gfx942", "--offload-host-only", "-fsyntax-only")
    compiled = compile_cxx(toolchain.hipcxx, source, *host_only, *flags)
    assert (compiled.returncode == 0) == builds, compiled.stderr
    assert builds or "nesting limit" in compiled.stderr
