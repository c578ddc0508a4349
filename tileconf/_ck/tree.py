"""Which revision a Composable Kernel folder is. CK has no version file, so its headers must tell."""

import os
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError, listing
from tileconf._ck.revisions import CkRevision, facts

_INCLUDE_FOLDERS = ("include", "", "projects/composablekernel/include")


class _Trait(NamedTuple):
    """Something that a header in ck_tile/ops holds in one revision and not in the other."""

    header: str
    text: str
    is_later: bool  # whether it is the revision with TDM that holds it


_TRAITS = (
    _Trait("gemm/pipeline/gemm_pipeline_problem.hpp", "bool HasHotLoop_", False),
    _Trait("epilogue/cshuffle_epilogue.hpp", "memory_operation_enum MemoryOperation_", False),
    _Trait("epilogue/tdm_epilogue.hpp", "TdmEpilogue", True),
    _Trait("gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_tdm_producer_consumer.hpp", "", True),
)
# Both revisions have these, and older ones do not.
_SHARED = (
    ("gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_v6.hpp", ""),
    ("gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_async.hpp", ""),
    ("fmha/pipeline/block_fmha_bwd_pipeline_trload_default_policy.hpp", ""),
)


class CkTree(NamedTuple):
    include: str  # the folder that holds ck_tile
    revision: CkRevision  # the nearest one
    is_known: bool  # whether the headers match that revision in every trait


def inspect_tree(folder: str) -> CkTree:
    places = (os.path.normpath(os.path.join(folder, each)) for each in _INCLUDE_FOLDERS)
    include = next(
        (place for place in places if os.path.isfile(os.path.join(place, "ck_tile", "core.hpp"))), None
    )
    if include is None:
        revisions = listing(CkRevision)
        raise UsageError(
            f"--ck {folder}: neither a revision ({revisions}) nor a folder with include/ck_tile/core.hpp"
        )
    held = [_holds(include, trait.header, trait.text) for trait in _TRAITS]
    agreeing = {
        revision: sum(
            found == (trait.is_later == facts(revision).has_tdm)
            for trait, found in zip(_TRAITS, held, strict=True)
        )
        for revision in CkRevision
    }
    nearest = max(CkRevision, key=agreeing.__getitem__)
    recent = all(_holds(include, header, text) for header, text in _SHARED)
    return CkTree(include, nearest, recent and agreeing[nearest] == len(_TRAITS))


def revision_from(argument: str) -> CkRevision:
    """`--ck`: a revision, or a folder that is known to be one."""
    if argument in tuple(CkRevision):
        return CkRevision(argument)
    tree = inspect_tree(argument)
    if not tree.is_known:
        known = listing(CkRevision, "nor")
        message = f"tileconf does not know these CK headers: they are neither {known}"
        raise UsageError(f"--ck {argument}: {message}; `--ck {tree.revision}` judges for the nearest")
    return tree.revision


def _holds(include: str, header: str, text: str) -> bool:
    try:
        with open(os.path.join(include, "ck_tile", "ops", header), "rb") as stream:
            return text.encode() in stream.read()
    except OSError:
        return False
