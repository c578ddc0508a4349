import os
import re
from xml.etree import ElementTree

import pytest

from support.distribution import SCRIPTS, attempt, succeed, tool
from support.helpers import ROOT, STRICT_CXX_FLAGS

HAND_WRITTEN = sorted((ROOT / "compile_fail").glob("*.cpp"))
RUNNER = ROOT / "tileconf" / "cmake" / "RunCompileFailCase.cmake"

REFUSAL = 'static_assert(false, "the real reason");'


def case_text(expected, refused, shared=""):
    return f"// expect: {expected}\n{shared}\n#ifndef LEGAL_TWIN\n{refused}\n#endif\n"


def run_case(compiler, case, text):
    case.write_bytes(text.encode())
    settings = {
        "CASE": case,
        "COMPILER": compiler,
        "INCLUDE": case.parent,
        "FLAGS": " ".join(STRICT_CXX_FLAGS),
    }
    return attempt(tool("cmake"), *(f"-D{name}={value}" for name, value in settings.items()), "-P", RUNNER)


def test_every_case_passes_under_ctest(cxx, shipped_output, tmp_path):
    succeed(
        *(tool("cmake"), "-S", ROOT / "compile_fail", "-B", tmp_path, f"-DCMAKE_CXX_COMPILER={cxx}"),
        env={"CMAKE_PROGRAM_PATH": SCRIPTS},
    )
    results = tmp_path / "results.xml"
    jobs = min(os.cpu_count() or 1, 8)
    generated = sorted((shipped_output / "compile_fail").glob("*.cpp"))
    # The rules' cases come from one template, so the two compilers take turns at them.
    left_out = [case for case in generated if case.name.startswith("rule.")]["clang" in cxx :: 2]
    exclusion = "|".join(f"{case.stem}$" for case in left_out)
    options = ["-j", jobs, "-E", exclusion, "--output-on-failure", "--output-junit", results]
    succeed(tool("ctest"), *options, cwd=tmp_path)

    ran = {
        test.get("name")
        for test in ElementTree.parse(results).iter("testcase")
        if test.get("status") == "run"
    }
    assert left_out
    assert ran == {f"shipped.{case.stem}" for case in {*HAND_WRITTEN, *generated} - set(left_out)}


def test_every_precondition_in_the_headers_has_a_case(shipped_output):
    expected = [re.search("// expect: (.+)", case.read_text())[1] for case in HAND_WRITTEN]
    messages = {
        message
        for header in (shipped_output / "include").rglob("*.hpp")
        if header.parent.name != "bridge"
        for message in re.findall(r'\brequire\([^;"]*"(tileconf: [^"]+)"', header.read_text())
    }
    assert "tileconf: FMHA backward requires hdim_q == hdim_v" in messages
    assert [message for message in messages if not any(text in message for text in expected)] == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_the_expected_text_and_the_path_are_taken_literally(cxx, tmp_path, newline):
    message = "one of {1, 2}; not [3 or (4)* ${five}"
    text = case_text(message, f'static_assert(false, "{message}");').replace("\n", newline)
    finished = run_case(cxx, tmp_path / "a [case].cpp", text)
    assert finished.returncode == 0, finished.stdout


FAULTY_CASES = {
    "missing include": (
        case_text("the real reason", REFUSAL, shared="#include <tileconf/missing.hpp>"),
        "its legal twin does not compile",
    ),
    "missing include in the refused part": (
        case_text("the real reason", f"#include <tileconf/missing.hpp>\n{REFUSAL}"),
        "fails, but not with: the real reason",
    ),
    "wrong message": (case_text("another reason", REFUSAL), "fails, but not with: another reason"),
    "message only on the source line": (
        case_text("another reason", f"{REFUSAL} // another reason"),
        "fails, but not with: another reason",
    ),
    "message only in the file name": (case_text("my-case", REFUSAL), "fails, but not with: my-case"),
    "compiles": (case_text("the real reason", ""), "compiles, but must fail"),
    "compiles, and prints the message": (
        case_text("the real reason", '#pragma message("the real reason")'),
        "compiles, but must fail",
    ),
    "twin fails too": (case_text("the real reason", "", shared=REFUSAL), "its legal twin does not compile"),
    "empty message": (case_text("", REFUSAL), "has no line `// expect: TEXT`"),
    "no message": (REFUSAL, "has no line `// expect: TEXT`"),
}


@pytest.mark.parametrize(("text", "reason"), FAULTY_CASES.values(), ids=FAULTY_CASES)
def test_a_faulty_case_fails(cxx, tmp_path, text, reason):
    finished = run_case(cxx, tmp_path / "my-case.cpp", text)
    assert finished.returncode != 0
    assert reason in finished.stdout


def test_a_compiler_that_crashes_after_the_message_fails_the_case(tmp_path):
    compiler = tmp_path / "compiler"
    compiler.write_text(
        '#!/bin/sh\ncase "$*" in *LEGAL_TWIN*) exit 0;; esac\necho "the real reason"\nkill -KILL $$\n'
    )
    compiler.chmod(0o755)
    finished = run_case(compiler, tmp_path / "case.cpp", case_text("the real reason", REFUSAL))
    assert finished.returncode != 0
    assert "did not run to its end" in finished.stdout
