import re
import shutil
import sys
import tarfile
import zipfile

import pytest

import tileconf

from support.distribution import (
    build_distribution,
    install,
    repository,
    require_package_index,
    succeed,
    tool,
    wheel,
)


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def wheel_contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def checkout_output(tmp_path_factory):
    out = tmp_path_factory.mktemp("checkout-output")
    succeed(sys.executable, "-B", "-m", "tileconf", "build", "-o", out, cwd=repository(tmp_path_factory))
    return files_in(out)


def assert_a_new_user_gets(expected, environment, folder):
    folder.mkdir()
    command = environment / "bin" / "tileconf"
    assert succeed(command, "--version", cwd=folder) == f"tileconf {tileconf.__version__}\n"
    succeed(command, "init", cwd=folder)
    succeed(command, "build", "-o", "gen", cwd=folder)
    built = files_in(folder / "gen")
    assert built.keys() == expected.keys()
    assert [name for name in built if built[name] != expected[name]] == []


def test_the_wheel_carries_the_package_and_its_data_and_nothing_else(tmp_path_factory):
    source = repository(tmp_path_factory)
    places = {
        "tileconf": "tileconf",
        "cpp_include": "tileconf/_data/cpp_include",
        "configs": "tileconf/_data/configs",
    }
    expected = {f"{place}/{name}" for folder, place in places.items() for name in files_in(source / folder)}
    assert {"tileconf/py.typed", "tileconf/cmake/tileconfConfig.cmake"} <= expected
    release = f"tileconf-{tileconf.__version__}"
    for name in ("tileconfConfig.cmake", "tileconfConfigVersion.cmake", "version.txt"):
        expected.add(f"{release}.data/data/share/cmake/tileconf/{name}")
    carried = wheel_contents(wheel(tmp_path_factory))
    assert {name for name in carried if not name.startswith(f"{release}.dist-info/")} == expected


def test_the_sdist_leaves_local_files_out_and_gives_the_same_wheel(tmp_path, tmp_path_factory):
    source = shutil.copytree(repository(tmp_path_factory), tmp_path / "source")
    for name in (".toolchain/ck/include", ".venv/lib", "gen/include", "my-env/tests", "tileconf/__pycache__"):
        (source / name).mkdir(parents=True)
        (source / name / "stray.hpp").touch()
    with tarfile.open(build_distribution(source, "sdist", tmp_path / "sdist")) as archive:
        assert [name for name in archive.getnames() if "stray" in name] == []
        succeed(tool("tar"), "-xf", archive.name, cwd=tmp_path)
    rebuilt = build_distribution(tmp_path / f"tileconf-{tileconf.__version__}", "wheel", tmp_path / "wheel")
    assert wheel_contents(rebuilt) == wheel_contents(wheel(tmp_path_factory))


def test_an_install_from_a_git_url_works(tmp_path, tmp_path_factory, checkout_output):
    require_package_index(tmp_path_factory)
    environment = install(tmp_path / "env", f"git+{repository(tmp_path_factory).as_uri()}")
    assert_a_new_user_gets(checkout_output, environment, tmp_path / "project")


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the oldest dependencies predate this Python")
def test_an_install_from_the_wheel_works_with_the_oldest_dependencies(
    tmp_path, tmp_path_factory, checkout_output
):
    require_package_index(tmp_path_factory)
    built = wheel(tmp_path_factory)
    metadata = wheel_contents(built)[f"tileconf-{tileconf.__version__}.dist-info/METADATA"].decode()
    requirements = re.findall(r"^Requires-Dist: ([^;\n]+)$", metadata, re.MULTILINE)
    oldest = ["{}=={}".format(*re.match(r"([\w-]+).*>=([\d.]+)", each).groups()) for each in requirements]
    assert oldest
    environment = install(tmp_path / "env", built, *oldest)
    assert_a_new_user_gets(checkout_output, environment, tmp_path / "project")
