"""The part of an op that `tileconf export` uses: it writes kernels in the files of another tool."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple

from tileconf._ops.fields import When
from tileconf._rules.rule import Config


class Key(NamedTuple):
    target: str
    dtype: str
    layout: str


class Request(NamedTuple):
    out: Path
    form: str
    is_file: bool  # else `out` is a folder
    superset: bool
    rows: Sequence[tuple[Any, When]] = ()  # every legal kernel that was asked for, in the order tried
    instances: Sequence[str] = ()  # the tool's own lists of kernels


class Export(NamedTuple):
    files: Mapping[Path, tuple[str, str]]  # the text of each, and a few words on what it holds
    stale: list[Path]  # files of an earlier export that this one does not replace
    note: str


class Exporter(ABC, Generic[Config]):
    consumer: ClassVar[str]  # the tool that reads the files
    suffixes: ClassVar[Mapping[str, str]]  # of each format's files
    takes_pools: ClassVar[bool] = True  # False if a file names the one kernel for each problem

    @abstractmethod
    def obstacle(self, config: Config, form: str) -> str:
        """Why the format cannot state this legal kernel, if it cannot."""

    def has_dtype(self, config: Any, asked: Collection[str]) -> bool:
        """Whether `--dtype` chooses this kernel."""
        return config.dtype.a in asked

    def dispatch_obstacle(self, config: Config, when: When) -> str:
        """Why the format cannot state a row with these bounds. Most hold no shapes, and ignore them."""
        return ""

    def caveat(self, config: Config) -> str:
        """Why the tool will not build this kernel, though its files can state it."""
        return ""

    @abstractmethod
    def export(self, configs: Mapping[Key, list[Config]], request: Request) -> Export: ...
