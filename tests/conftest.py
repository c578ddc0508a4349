import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import tileconf

from support.helpers import ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Toolchain(NamedTuple):
    hipcxx: Path
    ck_include: Path


@pytest.fixture(scope="session")
def toolchain():
    folder = Path(os.environ.get("TILECONF_TOOLCHAIN", ROOT / ".toolchain"))
    if not (folder / "bin" / "hipcxx").exists():
        pytest.skip(f"no HIP toolchain in {folder}; tools/hip-toolchain sets one up")
    return Toolchain(folder / "bin" / "hipcxx", folder / "ck" / "include")


@pytest.fixture(scope="session")
def older_ck(toolchain):
    """The folder of the real CK 2025.07."""
    ck = toolchain.hipcxx.parents[1] / "2025.07" / "ck"
    if not ck.exists():
        pytest.skip(f"no CK in {ck}; tools/hip-toolchain --ck 2025.07 {ck.parent} sets it up")
    return ck


@pytest.fixture(scope="session", params=["g++", "clang++-22"])
def cxx(request):
    """Each host compiler that the headers are promised to build under."""
    return shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")


@pytest.fixture(scope="session")
def shipped_output(tmp_path_factory):
    """The output folder of the shipped tables. Do not change it."""
    out = tmp_path_factory.mktemp("shipped")
    tileconf.build(ROOT / "configs", out)
    return out


@pytest.fixture(scope="session")
def run_cache(tmp_path_factory):
    """One for all of pytest's workers, so that the runtime of `verify --run` is compiled once."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "run-cache"


@pytest.fixture(scope="session")
def emulate_flags(toolchain, run_cache):
    return "--ck", toolchain.ck_include, "--compiler", toolchain.hipcxx, "--cache", run_cache, "-j", 1
