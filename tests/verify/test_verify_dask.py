"""`tileconf verify --scheduler` on a real Dask cluster on loopback, with a stand-in compiler."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from support.verify_bench import KERNEL, Bench, finish, is_running, variants, wait_until

pytest.importorskip("distributed")


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = wait_until(self._read_address)

    def _read_address(self):
        with suppress(OSError, ValueError):
            return json.loads((self.folder / "scheduler.json").read_text())["address"]

    def _start(self, kind, *arguments, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        environment = os.environ | {"TMPDIR": str(self.folder)} | environment
        with (self.folder / "cluster.log").open("a") as log:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=log))
        return self.processes[-1]

    def add_worker(self, **environment):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.close()


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path / "bench")
    yield bench
    (bench.folder / "go").touch()


def test_a_worker_is_lost_midway(bench, cluster):
    rows, marks = variants(6)
    bench.rows(rows)
    bench.script({marks[5]: {"exit": 1, "says": "a.hpp:1:1: error: no"}, KERNEL: {"wait_for": "go"}})
    doomed = cluster.add_worker()
    process = bench.start("--scheduler", cluster.address)
    assert wait_until(bench.compiles)[0]["parent"] == doomed.pid
    doomed.kill()
    (bench.folder / "go").touch()
    survivors = {cluster.add_worker().pid, cluster.add_worker().pid}
    run = finish(process)

    assert (run.exit_code, run.statuses) == (1, ["agree"] * 5 + ["disagree"])
    assert "Traceback" not in run.stderr
    assert {call["parent"] for call in bench.compiles()[1:]} <= survivors
    assert [kernel | {"cached": True} for kernel in run.kernels] == bench.verify().kernels
    bench.cache = bench.folder / "fresh"
    assert run.kernels == bench.verify().kernels


def test_an_interrupt_reaches_the_workers_and_a_lost_scheduler_is_told(bench, cluster):
    bench.script({KERNEL: {"wait_for": "go"}})
    cluster.add_worker()
    process = bench.start("--scheduler", cluster.address)
    (pid,) = wait_until(bench.compiles)[0]["pids"]
    process.send_signal(signal.SIGTERM)
    assert finish(process).exit_code == 130
    wait_until(lambda: not is_running(pid))

    process = bench.start("--scheduler", cluster.address)
    wait_until(lambda: len(bench.compiles()) == 2)
    cluster.scheduler.kill()
    run = finish(process)
    assert run.exit_code == 2
    assert "lost the scheduler" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_worker_with_another_compiler_gives_no_result(bench, cluster):
    cluster.add_worker(HIPCC_COMPILE_FLAGS_APPEND="-O0")
    run = finish(bench.start("--scheduler", cluster.address))
    assert (run.exit_code, bench.cache_entries()) == (2, [])
    assert "has another compiler" in run.stderr


def test_a_scheduler_that_is_not_there(bench):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{not_listening.getsockname()[1]}"
        run = finish(bench.start("--scheduler", address, "--timeout", 3))
    assert run.exit_code == 2
    assert "cannot reach a Dask scheduler" in run.stderr
    assert "Traceback" not in run.stderr
