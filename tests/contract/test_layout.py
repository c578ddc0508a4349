"""An op is one Python folder, one C++ folder, one test folder and one page, and nothing else names it."""

import re

import pytest

from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import OPS_FOLDER, ROOT

# Not GEMM or GemmTypes, which several ops share, nor a word of CK's, as in gemm/pipeline/ or ::gemm::.
NAME = re.compile(rf"(?:(?<![\w/])(?<!::)|(?<=_ops/)|(?<=tileconf/))({'|'.join(OP_NAMES)})\b(?!/[a-z_]+/)")
# families.py describes upstream's files that we cannot read, and two of its messages point to a related op.
MAY_NAME_OPS = ("tileconf/_ops/registry.py", "tileconf/_ck/families.py")


def test_only_the_registry_names_an_op_outside_the_ops_folders():
    found = []
    for path in [*(ROOT / "tileconf").rglob("*.*"), *(ROOT / "cpp_include").rglob("*.*")]:
        file = path.relative_to(ROOT)
        if (
            path.suffix != ".pyc"
            and file.as_posix() not in MAY_NAME_OPS
            and set(OP_NAMES).isdisjoint(file.parts)
        ):
            lines = enumerate(path.read_text().splitlines(), 1)
            found += [f"{file}:{number}: {line.strip()}" for number, line in lines if NAME.search(line)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "line",
    [
        'if kernel.op == "mx_gemm":',
        "from tileconf._ops.mx_gemm.config import is_classic",
        "#include <tileconf/mx_gemm/args.hpp>",
        "help='such as `op: mx_gemm`'",
    ],
)
def test_each_way_to_name_an_op_is_noticed(line):
    assert NAME.findall(line) == ["mx_gemm"]


def test_every_folder_of_ops_is_registered_and_has_all_its_parts():
    assert {path.parent.name for path in (ROOT / "tileconf" / "_ops").glob("*/__init__.py")} == set(OP_NAMES)
    for op in map(find_op, OP_NAMES):
        assert all([op.tuner, op.lookup, op.proof, op.space, op.importer])
        assert (op.folder / "driver.hip").exists()
        assert (ROOT / "cpp_include" / "tileconf" / op.name / "bridge.hpp").exists()
        assert (OPS_FOLDER / op.name / "labels" / "runs.jsonl").exists()
        assert "```yaml" in (ROOT / "docs" / "ops" / f"{op.name}.md").read_text()
