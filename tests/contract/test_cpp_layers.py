"""Each op's C++ stands on the shared headers alone, and the shared headers know no op."""

import re

import pytest

from tileconf._ops.registry import OP_NAMES

from support.helpers import compile_cxx

INCLUDE = re.compile(r"#\s*include <tileconf/([^>]+)>")
OF_TABLES = ("tables", "launch", "kernels")


def op_of(header):
    folder, _, rest = header.partition("/")
    name = rest.removesuffix(".hpp") if folder == "rules" else folder
    return name if name in OP_NAMES else None


@pytest.fixture(scope="module")
def headers(shipped_output):
    root = shipped_output / "include" / "tileconf"
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*.hpp")}


def test_a_header_includes_only_shared_headers_and_its_own_ops(headers):
    assert {op_of(name) for name in headers} == {None, *OP_NAMES}
    for name, text in headers.items():
        included = {op_of(each) for each in INCLUDE.findall(text)} - {None}
        if name.partition("/")[0] in OF_TABLES:
            # A table of another GEMM op also offers the plain GEMM's functions, as it did when released.
            assert len(included - {"gemm"}) <= 1, name
        else:
            assert included <= {op_of(name)}, name


def test_shared_headers_use_no_ops_rules(headers):
    for name, text in headers.items():
        assert set(re.findall(r"(\w+)_rules::", text)) <= {op_of(name)}, name


@pytest.mark.parametrize("header", ["tables/mx_gemm", "tables/grouped_gemm", "gemm/config"])
def test_every_gemm_header_still_declares_the_plain_gemms_types(shipped_output, header):
    source = f"""#include <tileconf/{header}.hpp>
    using namespace tileconf;
    constexpr GemmConfig config{{.dtype = DataType::FP8_OCP, .stream_k = GemmStreamK::tree}};
    static_assert(config.dtype.c == DataType::FP16 && GemmProblem{{}}.split_k == 1);"""
    compiled = compile_cxx("g++", source, "-fsyntax-only", "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr


@pytest.mark.parametrize("table", ["mx_gemm", "grouped_gemm"])
def test_every_gemm_table_still_judges_a_plain_gemm(shipped_output, table):
    source = f"""#include <tileconf/tables/{table}.hpp>
    using namespace tileconf;
    constexpr GemmConfig config{{
        .tile = {{128, 128, 64}}, .warps = {{2, 2, 1}}, .warp_tile = {{32, 32, 16}}}};
    static_assert(validate(config) && ldsBytes(config) == 32768 && config.block_size() == 256);
    static_assert(canRun(config, {{128, 128, 64}}) && !canRun(config, {{128, 128, 63}}));"""
    compiled = compile_cxx("g++", source, "-fsyntax-only", "-I", shipped_output / "include")
    assert compiled.returncode == 0, compiled.stderr
