"""`tileconf verify` with a stand-in compiler: the cache, breakdowns, interruptions and progress."""

import os
import pty
import signal
from contextlib import suppress

import pytest

from tileconf._verify import capacity, local_pool, sources

from support.helpers import write_table
from support.verify_bench import KERNEL, ROW, Bench, finish, is_running, variants, wait_until

GIB = 1 << 30


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "bench")


def cached(run):
    return [kernel["cached"] for kernel in run.kernels]


def test_a_second_run_compiles_only_what_is_new(bench):
    rows, marks = variants(3)
    bench.script({marks[0]: {"exit": 1, "says": "include/ck_tile/a.hpp:1:1: error: no"}})
    bench.rows(rows[:2])
    first = bench.verify()
    bench.rows(rows)
    second = bench.verify()
    assert cached(second) == [True, True, False]
    assert [kernel | {"cached": False} for kernel in second.kernels[:2]] == first.kernels
    assert len(bench.compiles()) == 3


def test_one_kernel_in_two_tables_compiles_once(bench):
    other = write_table(bench.folder / "other.yaml", "gemm", [ROW], name="other")
    assert bench.verify(other).statuses == ["agree", "agree"]
    assert len(bench.compiles()) == 1


def test_the_cache_survives_a_move(bench):
    bench.verify()
    moved = Bench(bench.folder.with_name("moved"))
    bench.cache.rename(moved.cache)
    assert cached(moved.verify()) == [True]


def append(path):
    path.write_text(path.read_text() + "\n")


@pytest.mark.parametrize(
    "change",
    [
        lambda bench: append(bench.ck / "include/ck_tile/core.hpp"),
        lambda bench: (bench.ck / "include/ck_tile/new.hpp").touch(),
        lambda bench: append(bench.compiler),
        lambda bench: bench.script({"version": "stand-in clang version 2"}),
    ],
    ids=["CK header", "new CK header", "compiler's bytes", "compiler's version"],
)
def test_another_toolchain_is_a_miss(bench, change):
    bench.verify()
    change(bench)
    assert cached(bench.verify()) == [False]


@pytest.mark.parametrize(("header", "hit"), [("gemm/bridge/kernel", False), ("fmha_bwd/bridge", True)])
def test_only_included_headers_count(bench, monkeypatch, header, hit):
    bench.verify()
    name = f"tileconf/{header}.hpp"
    monkeypatch.setitem(sources._all_headers(), name, sources._all_headers()[name] + "\n")
    monkeypatch.setattr(sources, "_with_their_includes", sources._with_their_includes.__wrapped__)
    assert cached(bench.verify()) == [hit]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: b"\xff", lambda data: data.replace(b"96", b"97")],
    ids=["empty", "cut", "binary", "one digit"],
)
def test_a_damaged_entry_is_a_miss_and_is_mended(bench, damage):
    first = bench.verify()
    for entry in bench.cache_entries():
        entry.write_bytes(damage(entry.read_bytes()))
    assert bench.verify().kernels == first.kernels
    assert cached(bench.verify()) == [True]


def test_a_cache_that_cannot_be_written_costs_no_result(bench):
    bench.cache.mkdir()
    for number in range(256):
        (bench.cache / f"{number:02x}").touch()
    run = bench.verify()
    assert run.statuses == ["agree"]
    assert run.stderr.count("cannot write to the cache") == 1


BREAKDOWNS = {
    "SIGKILL": {"signal": 9},
    "SIGSEGV": {"exit": 139},
    "No space left": {
        "exit": 1,
        "says": "fatal error: error in backend: IO failure: No space left on device",
    },
    "wrote no assembly": {"exit": 0},
    "no AMDGPU metadata": {"edit": [[r"\.end_amdgpu_metadata", ""]]},
}


@pytest.mark.parametrize(("reason", "step"), BREAKDOWNS.items(), ids=BREAKDOWNS)
def test_a_breakdown_is_neither_a_verdict_nor_cached(bench, reason, step):
    rows, marks = variants(2)
    bench.rows(rows)
    bench.script({marks[0]: step})
    run = bench.verify()
    assert (run.exit_code, run.statuses) == (2, ["no-verdict", "agree"])
    assert reason in run.kernels[0]["reason"]
    bench.script({})
    again = bench.verify()
    assert (again.exit_code, cached(again)) == (0, [False, True])


def test_a_hung_compiler_is_ended_with_its_children(bench):
    bench.verify()  # so that only the hang is up against the clock
    bench.rows(variants(1)[0])
    bench.script({KERNEL: {"hang": True}})
    run = bench.verify("--timeout", 4)
    assert (run.exit_code, run.statuses) == (2, ["no-verdict"])
    assert "did not finish in 4 s" in run.kernels[0]["reason"]
    wait_until(lambda: not any(map(is_running, bench.compiles()[1]["pids"])))
    bench.script({})
    assert cached(bench.verify()) == [False]


def test_ck_that_changes_during_a_compile_gives_no_verdict(bench):
    bench.script({KERNEL: {"append_to": str(bench.ck / "include/ck_tile/core.hpp")}})
    (kernel,) = bench.verify().kernels
    assert kernel["status"] == "no-verdict"
    assert "changed during the run" in kernel["reason"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_ends_its_compilers_and_resumes(bench, stop):
    rows, marks = variants(3)
    bench.rows(rows)
    bench.script({marks[1]: {"hang": True}})
    scratch = bench.folder / "scratch"
    scratch.mkdir()
    process = bench.start(
        *("--jobs", 1),
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell ignores it.
    )
    wait_until(lambda: len(bench.compiles()) == 2)
    process.send_signal(stop)
    run = finish(process)
    assert (run.exit_code, run.stdout, list(scratch.iterdir())) == (130, "", [])
    assert "Traceback" not in run.stderr
    wait_until(lambda: not any(map(is_running, bench.compiles()[1]["pids"])))
    bench.script({})
    assert cached(bench.verify()) == [True, False, False]


def test_jobs_run_side_by_side(bench):
    if capacity.compiles_for_memory() < 2:
        pytest.skip("too little memory for two compiles")
    bench.rows(variants(3)[0])
    bench.script({KERNEL: {"wait_for": "go"}})
    process = bench.start("--jobs", 2)
    wait_until(lambda: len(bench.compiles()) == 2)
    (bench.folder / "go").touch()
    assert finish(process).statuses == ["agree"] * 3


def test_memory_overrides_jobs(bench, monkeypatch):
    monkeypatch.setattr(local_pool, "compiles_for_memory", lambda: 1)
    assert "allows 1 at a time, not 8" in bench.verify("--jobs", 8).stderr


def test_a_terminal_gets_one_line_of_progress(bench):
    bench.rows(variants(2)[0])
    terminal, stderr = pty.openpty()
    process = bench.start(stderr=stderr, env=os.environ | {"TERM": "xterm"})
    os.close(stderr)
    shown = b""
    with suppress(OSError):
        while data := os.read(terminal, 4096):
            shown += data
    os.close(terminal)
    assert finish(process).exit_code == 0
    assert b"\r\x1b[Kcompiling: 1/2" in shown
    assert shown.endswith(b"\r\x1b[K")
    assert shown.count(b"\n") == shown.count(b"free memory") + shown.count(b"does not know the CK headers")


def machine(root, files):
    for name, text in {"proc/meminfo": f"MemFree: 1 kB\nMemAvailable: {64 << 20} kB\n", **files}.items():
        path = root / (name if name.startswith("proc") else f"sys/fs/cgroup/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    return root


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 64 * GIB),
        ({"proc/self/cgroup": "0::/", "memory.max": "max"}, 64 * GIB),
        ({"proc/self/cgroup": "0::/", "memory.max": 100}, capacity.BYTES_PER_COMPILE),
        (
            {
                "proc/self/cgroup": "0::/job/step",
                "job/step/memory.max": "max",
                "job/memory.max": 16 * GIB,
                "job/memory.current": 12 * GIB,
                "job/memory.stat": f"anon 5\ninactive_file {4 * GIB}",
            },
            8 * GIB,
        ),
        (
            {
                "proc/self/cgroup": "4:memory:/docker/a:b",
                "memory/memory.limit_in_bytes": 8 * GIB,
                "memory/memory.usage_in_bytes": 2 * GIB,
            },
            6 * GIB,
        ),
    ],
)
def test_memory_bound(tmp_path, files, free):
    assert capacity.compiles_for_memory(machine(tmp_path, files)) == free // capacity.BYTES_PER_COMPILE


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"proc/self/cgroup": "0::/", "cpu.max": "max 100000"}, 16),
        ({"proc/self/cgroup": "0::/", "cpu.max": "250000 100000"}, 3),
        ({"proc/self/cgroup": "1:cpu:/", "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 10}, 16),
        ({"proc/self/cgroup": "1:cpu:/", "cpu/cpu.cfs_quota_us": 40, "cpu/cpu.cfs_period_us": 10}, 4),
    ],
)
def test_core_bound(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    assert capacity.compiles_for_cores(machine(tmp_path, files)) == cores
