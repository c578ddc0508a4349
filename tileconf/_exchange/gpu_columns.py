"""Finds the columns that name a GPU, whatever their headings are, and reads each row's."""

import re
from collections.abc import Collection, Mapping

from tileconf._base.diagnostics import listing, quoted
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.readers import Invalid
from tileconf._ck.gpus import Product, mentions_a_gpu, names_a_gpu, product_of
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.columns import is_blank, plain
from tileconf._ops.fields import TARGETS

_GPU_HEADINGS = re.compile("gfx(arch)?|(gpu)?(arch|architecture|targets?)|(device|gpu)(name|model|type)?")
_DEVICE_NUMBER = re.compile(r"(gpu|cuda|hip|card|device)?\W?[0-9]{1,2}([.,]0+)?", re.IGNORECASE)

_Said = tuple[tuple[str, str], ...]  # a row's headings and cells
_Gpu = tuple[tuple[GpuTarget, ...], Product | None]


class GpuColumns:
    def __init__(self, columns: Mapping[str, Collection[str]]) -> None:
        """`columns` has the distinct cells under each heading that means nothing else."""
        filled = {
            heading: [cell for cell in cells if not is_blank(cell)] for heading, cells in columns.items()
        }
        self._gpus = {heading: cells for heading, cells in filled.items() if _holds_gpus(heading, cells)}
        self._read: dict[_Said, _Gpu] = {}
        self.headings = self._gpus.keys()

    def gpu(self, cells: Mapping[str, str]) -> _Gpu:
        """No target is left to --targets, which can stand for one GPU that the file names in its own way."""
        said = tuple((heading, cells[heading]) for heading in self._gpus if heading in cells)
        if said not in self._read:
            self._read[said] = self._gpu_of(said)
        return self._read[said]

    def _gpu_of(self, said: _Said) -> _Gpu:
        targets = {each for _, cell in said if (each := targets_in(cell))}
        if len(targets) > 1:
            raise LeftOut(
                Fate.CONFLICT, f"the row names two GPUs, {listing((quoted(c) for _, c in said), 'and')}"
            )
        for heading, cell in said if not targets else ():
            is_unspecific = self._gpus[heading] == [cell] and not re.search("[0-9]", cell)
            if not is_unspecific or "nvidia" in cell.lower():
                what = "empty" if is_blank(cell) else f"{quoted(cell)}, whose target tileconf does not know"
                raise Invalid(f"the GPU in {quoted(heading)} is {what}; name a target such as gfx942")
        return next(iter(targets), ()), next(filter(None, (product_of(cell) for _, cell in said)), None)


def targets_in(text: str) -> tuple[GpuTarget, ...]:
    if named := re.findall(r"gfx[0-9a-f]+", re.sub("^(?=[0-9]{2}[0-9a]+$)", "gfx", text.lower())):
        return TARGETS.read(",".join(named))
    return (product.target,) if (product := product_of(text)) else ()


def _holds_gpus(heading: str, cells: Collection[str]) -> bool:
    if _GPU_HEADINGS.fullmatch(plain(heading)) and not all(map(_DEVICE_NUMBER.fullmatch, cells)):
        return True
    return any(map(names_a_gpu, cells)) or (bool(cells) and all(map(mentions_a_gpu, cells)))
