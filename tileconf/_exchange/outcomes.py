"""Finds the columns that say whether a run passed, and on which GPU, whatever their headings are."""

import re
from collections.abc import Callable, Collection, Mapping

from tileconf._base.diagnostics import listing, quoted
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.readers import Invalid
from tileconf._ck.gpus import Product, names_a_gpu, product_of
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange import numerals
from tileconf._exchange.columns import boolean, is_blank, plain
from tileconf._ops.fields import TARGETS

MOST_ERROR = 0.05  # AITER's tuner takes a kernel with at most this share of wrong outputs

_PASS = re.compile(
    r"\W*(pass(ed)?|ok(ay)?|success(ful)?|succeeded|correct|valid(ated)?|verified|good|match(ed)?|done|completed?"
    r"|finished|no errors?)\b|[\u2713\u2714\u2705]",
    re.IGNORECASE,
)
FAILURE_WORD = re.compile(
    r"(?<![a-z])(fail(ed|ure|s)?|incorrect|wrong|invalid|mismatch(ed)?|bad|crash(ed)?|abort(ed)?|killed|oom"
    r"|segfault|skipped|unsupported|nok|not (ok|supported|passed|valid)|valid: ?n"
    r"|(?<!no )(?<!\b0 )(errors?|time(d )?out)(?! *[:=] *[0-9]))(?![a-z])|[\u2717\u2718\u274c]",
    re.IGNORECASE,
)
# Words of a heading.
_STATUS = {"status", "state", "verdict", "outcome"}
_OF_PASSING = re.compile(
    r"pass(ed)?|ok|valid(ated|ation|ity)?|verif(ied|ication)|correct(ness)?|success\w*|succeeded|match(es|ed)?"
    r"|check(ed)?|accurate|allclose|good"
)
_OF_FAILING = re.compile(
    r"fail\w*|err(ors?|ored|ratio|rate)?|wrong|incorrect|invalid|mismatch\w*|crash\w*|timed(out)?|nans?|bad|skipped"
    r"|exit\w*|return(code)?|retcode|rc|exception|rel"
)
_SETTINGS = {"tol", "tolerance", "threshold", "limit", "std", "margin", "no", "not", "free"}
_MAGNITUDES = {"max", "mean", "avg", "abs", "rel", "rms"}
_GPU_HEADINGS = re.compile("gfx(arch)?|(gpu)?(arch|architecture|targets?)|(device|gpu)name|gpu(model|type)?")

_Test = Callable[[str], bool]


class Outcomes:
    def __init__(self, columns: Mapping[str, Collection[str]], *, is_timed: bool) -> None:
        """`columns` has the distinct cells under each heading that means nothing else."""
        filled = {
            heading: [cell for cell in cells if not is_blank(cell)] for heading, cells in columns.items()
        }
        self._gpus = {heading: cells for heading, cells in filled.items() if _holds_gpus(heading, cells)}
        others = {heading: cells for heading, cells in filled.items() if cells and heading not in self._gpus}
        verdicts = {heading: test for heading in others if (test := _verdict(heading, others[heading]))}
        self._tests = dict(verdicts)
        self.in_doubt = []  # the headings of columns that may be a verdict, in either sense
        for heading, cells in others.items():
            if test := verdicts.get(heading) or _trouble(heading, cells, has_verdict=bool(verdicts)):
                self._tests[heading] = test
            elif is_timed and _is_switch(heading, cells):
                self.in_doubt.append(heading)
        self.gpu_headings = set(self._gpus)
        self.headings = {*self._gpus, *self._tests}

    def failure(self, cells: Mapping[str, str]) -> str:
        for heading, has_failed in self._tests.items():
            if heading in cells and has_failed(cell := cells[heading]):
                if plain(heading) == "nonzero":
                    return "the kernel wrote only zeros"
                said = f"{quoted(heading)} is {quoted(cell) if cell else 'empty'}"
                if (
                    boolean(cell) is None
                    and numerals.any_number(cell) is not None
                    and _has(_OF_FAILING, heading)
                ):
                    return f"{said}, and an error above {MOST_ERROR} is a failure; see --ignore-columns"
                if boolean(cell) is None and not FAILURE_WORD.search(cell):
                    return f"{said}, which is no pass; if that does not matter, give --ignore-columns"
                return f"the benchmark marks the result as wrong: {said}"
        return ""

    def gpu(self, cells: Mapping[str, str]) -> tuple[tuple[GpuTarget, ...], Product | None]:
        """No target is left to --targets, which can stand for one GPU that the file names in its own way."""
        said = [(heading, cells[heading]) for heading in self._gpus if heading in cells]
        targets = {each for _, cell in said if (each := _targets(cell))}
        if len(targets) > 1:
            raise LeftOut(
                Fate.CONFLICT, f"the row names two GPUs, {listing((quoted(c) for _, c in said), 'and')}"
            )
        for heading, cell in said if not targets else ():
            is_unspecific = self._gpus[heading] == [cell] and not re.search("[0-9]", cell)
            if not is_unspecific or "nvidia" in cell.lower():
                what = "empty" if is_blank(cell) else f"{quoted(cell)}, whose target tileconf does not know"
                raise Invalid(f"the GPU in {quoted(heading)} is {what}; write its target, such as gfx942")
        return next(iter(targets), ()), next(filter(None, (product_of(cell) for _, cell in said)), None)


def _targets(cell: str) -> tuple[GpuTarget, ...]:
    if named := re.findall(r"gfx[0-9a-f]+", cell.lower()):
        return TARGETS.read(",".join(named))
    return (product.target,) if (product := product_of(cell)) else ()


def _holds_gpus(heading: str, cells: Collection[str]) -> bool:
    is_worded = any(not cell.isdecimal() for cell in cells)  # else they are the devices' numbers
    return bool(is_worded and _GPU_HEADINGS.fullmatch(plain(heading))) or any(map(names_a_gpu, cells))


def _words(heading: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|%", heading)}


def _has(pattern: re.Pattern[str], heading: str) -> bool:
    words = _words(heading) | {re.sub("^(is|has|num)", "", plain(heading))}
    return any(map(pattern.fullmatch, words)) and not words & _SETTINGS


def _verdict(heading: str, cells: Collection[str]) -> _Test | None:
    """For a column that says which runs passed. Whatever else it holds is no pass."""
    if _has(_OF_FAILING, heading):
        return None
    is_named = _has(_OF_PASSING, heading) or bool(_words(heading) & _STATUS)
    is_worded = any(numerals.any_number(cell) is None for cell in cells)
    # A status of 0 may be an exit code.
    is_binary = _has(_OF_PASSING, heading) and all(boolean(cell) is not None for cell in cells)
    if is_binary or (is_named and is_worded) or any(map(_PASS.match, cells)):
        return lambda cell: not (boolean(cell) or (_PASS.match(cell) and not FAILURE_WORD.search(cell)))
    return None


def _trouble(heading: str, cells: Collection[str], *, has_verdict: bool) -> _Test | None:
    """For a column that says which runs failed: an error's text, its size, or a count of wrong outputs."""
    if plain(heading) == "nonzero":
        return lambda cell: numerals.any_number(cell) == 0
    if not _has(_OF_FAILING, heading):
        # A path or a kernel's name may hold any word.
        marked = {cell for cell in cells if FAILURE_WORD.search(cell) and not re.search(r"[/{]|_.*_", cell)}
        return marked.__contains__ if marked else None
    if has_verdict and _words(heading) & _MAGNITUDES:  # The benchmark knew its own tolerance.
        return None
    limit = MOST_ERROR * (100 if _words(heading) & {"pct", "percent", "%"} else 1)
    is_measured = any(numerals.any_number(cell) is not None for cell in cells)

    def has_failed(cell: str) -> bool:
        if is_blank(cell):
            return is_measured and bool(re.search("nan|inf", cell.lower()))
        if (size := numerals.any_number(cell.removesuffix("%").strip())) is not None:
            return abs(size) > (100 * MOST_ERROR if cell.endswith("%") else limit)
        return boolean(cell) is not False and not _PASS.match(cell)

    return has_failed


def _is_switch(heading: str, cells: Collection[str]) -> bool:
    if _words(heading) & _STATUS:
        return len(cells) > 1
    return {boolean(cell) for cell in cells} == {False, True} and not any(cell[0].isdigit() for cell in cells)
