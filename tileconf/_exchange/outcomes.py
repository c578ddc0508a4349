"""Finds the columns that say whether a run passed, whatever their headings are."""

import re
from collections.abc import Callable, Collection, Mapping

from tileconf._base.diagnostics import quoted
from tileconf._exchange import numerals
from tileconf._exchange.columns import boolean, is_blank, plain

MOST_ERROR = 0.05  # AITER's tuner takes a kernel with at most this share of wrong outputs

_PASS_WORD = (
    r"pass(ed|es|ing)?|ok(ay)?|success(ful)?|succeeded|correct|valid(ated)?|verified|good|fine|match(ed|es)?"
    r"|accepted|done|completed?|finished|no errors?"
)
_PASS = re.compile(rf"^\W*({_PASS_WORD})\b|\b({_PASS_WORD})\W*$|^[\u2713\u2714\u2705]")
_FAILURE = re.compile(
    r"\b(fail(ed|ure|ing|s)?|incorrect|wrong|invalid|mismatch(ed)?|bad|crash(ed)?|abort(ed)?|killed|oom|hang"
    rf"|hung|segfault|rejected|diverged|skipped|unsupported|nok|(not|no) (supported|{_PASS_WORD})|valid: ?n"
    r"|(?<!no )(?<!\b0 )(errors?|time(d )?out)(?! *[:=] *[0-9]))\b|[\u2717\u2718\u274c]"
)
# Words of a heading.
_STATUS = {"status", "state", "verdict", "outcome", "result", "ret"}  # as the last word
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

_Test = Callable[[str], bool]


def failure_word(text: str) -> str:
    """Paths are passed over, as they may hold any word."""
    found = _FAILURE.search(_spaced(re.sub(r"\S*[/\\]\S*", "", text)))
    return found[0] if found else ""


def _is_pass(cell: str) -> bool:
    return bool(_PASS.search(_spaced(cell))) and not re.search(r"[/\\]", cell) and not failure_word(cell)


def _spaced(text: str) -> str:
    """`hipSuccess` and `LAUNCH_FAILED` hold two words each."""
    return re.sub("_|(?<=[a-z])(?=[A-Z])", " ", text).lower()


class Outcomes:
    def __init__(self, columns: Mapping[str, Collection[str]], *, is_timed: bool) -> None:
        """`columns` has the distinct cells under each heading that means nothing else."""
        filled = {
            heading: [cell for cell in cells if not is_blank(cell)] for heading, cells in columns.items()
        }
        others = {heading: cells for heading, cells in filled.items() if cells}
        verdicts = {heading: test for heading in others if (test := _verdict(heading, others[heading]))}
        self._tests = dict(verdicts)
        self.in_doubt = []  # the headings of columns that may be a verdict, in either sense
        for heading, cells in others.items():
            if test := verdicts.get(heading) or _trouble(heading, cells, has_verdict=bool(verdicts)):
                self._tests[heading] = test
            elif is_timed and _is_switch(heading, cells):
                self.in_doubt.append(heading)
        self.headings = self._tests.keys()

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
                if boolean(cell) is None and not failure_word(cell):
                    return f"{said}, which is no pass; if that does not matter, give --ignore-columns"
                return f"the benchmark marks the result as wrong: {said}"
        return ""


def _words(heading: str) -> set[str]:
    return set(re.findall("[a-z]+|%", _spaced(heading)))


def _is_status(heading: str) -> bool:
    return not _STATUS.isdisjoint(re.findall("[a-z]+", _spaced(heading))[-1:])


def _has(pattern: re.Pattern[str], heading: str) -> bool:
    words = _words(heading) | {re.sub("^(is|has|num)", "", plain(heading))}
    return any(map(pattern.fullmatch, words)) and not words & _SETTINGS


def _verdict(heading: str, cells: Collection[str]) -> _Test | None:
    """For a column that says which runs passed. Whatever else it holds is no pass."""
    is_of_passing = _has(_OF_PASSING, heading)
    if _has(_OF_FAILING, heading) and not _words(heading) >= {"pass", "fail"}:
        return None
    is_worded = any(numerals.any_number(cell) is None for cell in cells)
    # A status of 0 may be an exit code.
    is_binary = is_of_passing and all(boolean(cell) is not None for cell in cells)
    if is_binary or (is_worded and (is_of_passing or _is_status(heading))) or any(map(_is_pass, cells)):
        return lambda cell: not (boolean(cell) or _is_pass(cell) or (is_of_passing and cell.lower() == "p"))
    return None


def _trouble(heading: str, cells: Collection[str], *, has_verdict: bool) -> _Test | None:
    """For a column that says which runs failed: an error's text, its size, or a count of wrong outputs."""
    if plain(heading) == "nonzero":
        return lambda cell: numerals.any_number(cell) == 0
    if not _has(_OF_FAILING, heading):
        marked = {cell for cell in cells if failure_word(cell)}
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
        return boolean(cell) is not False and not _is_pass(cell)

    return has_failed


def _is_switch(heading: str, cells: Collection[str]) -> bool:
    if _is_status(heading) or plain(heading) in ("verify", "validate"):
        return len(cells) > 1 and all(re.fullmatch(r"-?[0-9]{1,3}|\D+", cell) for cell in cells)
    words = {cell.lower() for cell in cells}
    is_transposition = words == {"t", "n"}
    return {*map(boolean, words)} == {False, True} and not is_transposition and all(map(str.isalpha, words))
