"""Reads the tables of the working tree, and the same tables as they were at a git revision."""

import os
import subprocess
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tileconf._base.diagnostics import UsageError, quoted
from tileconf._compiler.load.discover import DEFAULT_FOLDER, is_yaml, load_files, yaml_files
from tileconf._compiler.load.table_file import TableFile

_LINK_MODE = "120000"


def load_both(
    revision: str, paths: Sequence[str], *, only_tables: bool, whole_tables: bool
) -> tuple[list[TableFile], list[TableFile]]:
    """The files at the revision, which are named REVISION:PATH, and those of the working tree."""
    load = partial(load_files, only_tables=only_tables, whole_tables=whole_tables)
    new = load(_with_tables(map(Path, paths)))
    with TemporaryDirectory(prefix="tileconf-") as folder:
        copy = _Checkout(revision, Path(paths[0]), Path(folder))
        named = list(map(copy.name_of, paths))
        # A table's other files count on both sides, also if the one that is named is new.
        names = [*named, *(copy.name_of(file.path) for file in new if whole_tables)]
        copy.check_out([*names, *(_surroundings(name) for name in names if whole_tables)])
        absent = [path for path, name in zip(paths, named, strict=True) if not (copy.top / name).exists()]
        if unknown := [path for path in absent if not os.path.exists(path)]:
            raise UsageError(f"{unknown[0]}: no such file or folder, here or at {revision}")
        names += copy.former_names(load(_with_tables(map(Path, absent)), whole_tables=False))
        old = load(_with_tables(copy.top / name for name in names), shown_as=copy.shown)
    if whole_tables:
        kept = (copy.work_tree / file.path.removeprefix(f"{revision}:") for file in old)
        new = load(_with_tables([*map(Path, paths), *(Path(os.path.relpath(path)) for path in kept)]))
    return old, new


def _with_tables(paths: Iterable[Path]) -> list[str]:
    """Either side may lack a file or folder, or have no table left in it."""
    return [str(path) for path in paths if (any(yaml_files(str(path))) if path.is_dir() else path.exists())]


def _surroundings(name: str) -> str:
    """The folder in which --whole-tables looks."""
    parents = Path(name).parents
    return next((each for each in parents if each.name == DEFAULT_FOLDER), Path(name).parent).as_posix()


class _Checkout:
    """A partial copy of a revision. It has an index of its own, so the repository is not touched."""

    def __init__(self, revision: str, near: Path, folder: Path) -> None:
        self._revision = revision
        self._index = folder / "index"
        self.top = folder.resolve() / "tree"
        near = Path(os.path.abspath(near))
        self.work_tree = next(
            each for each in (near, *near.parents) if each.is_dir() and not each.is_symlink()
        )
        self.work_tree = Path(self._git("rev-parse", "--show-toplevel").removesuffix("\n"))
        try:
            tree = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
        except UsageError:
            raise UsageError(
                f"--base: git knows no revision {quoted(revision)}; a shallow clone may lack it"
            ) from None
        self._git("-c", "core.splitIndex=false", "read-tree", tree.strip())
        entries = [entry.partition("\t") for entry in self._git("ls-files", "--stage", "-z").split("\0")[:-1]]
        self._unread = {name for _, _, name in entries}
        self._links = {name for status, _, name in entries if status.startswith(_LINK_MODE)}
        self._yaml = sorted(filter(is_yaml, self._unread))

    def name_of(self, path: str) -> str:
        """From the top of the repository. Links inside it are left as they are, as they may have changed."""
        place = Path(os.path.abspath(path))
        for top in reversed([place, *place.parents]):
            if (real := top.resolve()).is_relative_to(self.work_tree):
                return (real.relative_to(self.work_tree) / place.relative_to(top)).as_posix()
        raise UsageError(f"{path} is not in the git repository {self.work_tree}")

    def shown(self, path: str) -> str:
        return f"{self._revision}:{Path(path).relative_to(self.top).as_posix()}"

    def check_out(self, names: Collection[str]) -> None:
        """These files, the YAML in these folders, and what links lead to. There may be gigabytes more."""
        folders = tuple("" if name == "." else f"{name}/" for name in names)
        on_the_way = {parent.as_posix() for name in names for parent in Path(name).parents}
        inside = (name for name in (*self._yaml, *self._links) if name.startswith(folders))
        batch = self._unread & {*names, *inside, *(self._links & on_the_way)}
        if not batch:
            return
        self._unread -= batch
        self._git("checkout-index", f"--prefix={self.top}/", "-z", "--stdin", given="\0".join(batch))
        targets = []
        for name in batch & self._links:
            target = os.path.normpath((self.work_tree / name).parent / os.readlink(self.top / name))
            if Path(target).is_relative_to(self.work_tree):
                targets.append(Path(target).relative_to(self.work_tree).as_posix())
                target = str(self.top / targets[-1])
            (self.top / name).unlink()
            (self.top / name).symlink_to(target)
        self.check_out(targets)

    def former_names(self, files: Sequence[TableFile]) -> list[str]:
        """The deleted files that held the tables of these new ones. Git itself sees only staged renames."""
        tables = {file.name for file in files}
        deleted = [name for name in self._yaml if tables and not os.path.lexists(self.work_tree / name)]
        self.check_out(deleted)
        candidates = load_files(_with_tables(self.top / name for name in deleted), only_tables=True)
        return [
            Path(file.path).relative_to(self.top).as_posix() for file in candidates if file.name in tables
        ]

    def _git(self, *arguments: str, given: str = "") -> str:
        try:
            finished = subprocess.run(
                ["git", *arguments],
                cwd=self.work_tree,
                env=os.environ | {"GIT_INDEX_FILE": str(self._index)},
                input=os.fsencode(given),
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise UsageError("--base needs git, which is not on PATH") from None
        if finished.returncode:
            raise UsageError(
                f"--base: git says: {os.fsdecode(finished.stderr).strip().removeprefix('fatal: ')}"
            )
        return os.fsdecode(finished.stdout)
