"""One kernel file, from its source to the report of a program that ran it."""

from pathlib import Path
from typing import NamedTuple

from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator.program import Ended, Program, Recipe
from tileconf._verify.job import Outcome
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain


class RunJob(NamedTuple):
    recipe: Recipe
    problems: tuple[str, ...]  # the program's arguments
    kernel_id: str = ""  # which the symbols of its variants contain
    likeness: str = ""  # equal for kernels that share most of their templates

    @property
    def label(self) -> str:
        return self.recipe.kernel.label

    def digest(self) -> str:
        return digest_of_texts(["run", self.recipe.digest(), *self.problems])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        try:
            return Program(self.recipe, toolchain, folder, watch).run(0, self.kernel_id, self.problems, watch)
        except Ended as early:
            return early.outcome
