"""tileconf as its users get it: a git repository, a wheel, an environment, and the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import wraps
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.helpers import ROOT

SCRIPTS = Path(sysconfig.get_path("scripts"))
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]


def user_environment(**variables):
    """Nothing in it leads to the checkout, or to the repository whose hook may be running the tests."""
    dropped = ("GIT_", "PYTHONPATH", "VIRTUAL_ENV", "CMAKE_", "MAKEFLAGS", "PRE_COMMIT", "SKIP")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    path = [folder for folder in os.get_exec_path() if not Path(folder, "tileconf").is_file()]
    isolated = {"PATH": os.pathsep.join(path), "GIT_CONFIG_GLOBAL": os.devnull}
    return kept | isolated | {name: str(value) for name, value in variables.items()}


def attempt(*command, cwd=None, env=None):
    """Returns the finished process, with both of its streams in stdout."""
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=user_environment(**(env or {})),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def succeed(*command, **options):
    finished = attempt(*command, **options)
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


def tool(name):
    found = shutil.which(name) or shutil.which(name, path=SCRIPTS)
    return found or pytest.skip(f"{name} is not installed")


def require_modules(*names):
    for name in names:
        if find_spec(name) is None:
            pytest.skip(f"{name} is not installed in this Python")


def git(repository, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return succeed(tool("git"), *identity, *arguments, cwd=repository)


def manual_example(language, containing):
    page = (ROOT / "docs/guides/integration.md").read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    [block] = [block for block in blocks if containing in block]
    return block


def once(make):
    """Like a session fixture, which could not be shared between test files from here."""
    made = []

    @wraps(make)
    def get(tmp_path_factory):
        if not made:
            made.append(make(tmp_path_factory))
        return made[0]

    return get


@once
def repository(tmp_path_factory):
    """What a clone would hold if the work tree were committed. Do not change it."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Snapshot")
    return folder


def build_distribution(source, kind, folder):
    require_modules("hatchling")
    succeed(sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder, cwd=source)
    [built] = folder.iterdir()
    return built


@once
def wheel(tmp_path_factory):
    return build_distribution(repository(tmp_path_factory), "wheel", tmp_path_factory.mktemp("wheel"))


@once
def _reaches_an_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("download")
    return attempt(*PIP, "download", "--retries=1", "--no-deps", "-d", folder, "hatchling").returncode == 0


def require_package_index(tmp_path_factory):
    require_modules("pip")
    if not _reaches_an_index(tmp_path_factory):
        pytest.skip("pip reaches no package index")


def install(folder, *requirements):
    """Makes an environment that holds only these and their dependencies."""
    require_modules("pip")
    succeed(sys.executable, "-m", "venv", "--without-pip", folder)
    succeed(*PIP, "--python", folder / "bin" / "python", "install", *requirements)
    return folder


def install_offline(folder, *requirements):
    """Makes an environment that borrows the dependencies from the running one."""
    require_modules("pip")
    succeed(sys.executable, "-m", "venv", "--without-pip", folder)
    [site_packages] = folder.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    succeed(*PIP, "--python", folder / "bin" / "python", "install", *offline, *requirements)
    return folder
