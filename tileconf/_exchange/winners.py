"""Makes a dispatch table from timed kernels: the fastest legal one for each shape, then a general row."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from tileconf._base.first_match import uncovered_point
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place
from tileconf._base.spelling import Spelled
from tileconf._base.vocabulary import ELEMENT_BITS
from tileconf._ck.gpus import peak_tflops
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.judge import Judge, Verdict
from tileconf._exchange.ranges import ranges_of
from tileconf._ops.importer import Entry, Row, Timing, merged

_Shape = tuple[tuple[str, int], ...]


class _Run(NamedTuple):
    place: Place
    fields: Spelled
    timing: Timing
    verdict: Verdict

    @property
    def kernel(self) -> Any:
        """With its split of K."""
        return self.verdict.kernel

    @property
    def gpu(self) -> str:
        return self.timing.product.name if self.timing.product else ""


_Ranking = list[_Run]  # one shape's sound runs, fastest first and each kernel once


def dispatch_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger, *, as_ranges: bool) -> list[Row]:
    shaped, general = [], []
    for (target, _), runs in _legal_runs(entries, judge, ledger).items():
        gpus = Counter(run.gpu for run in runs)
        rankings = {
            shape: ranking for shape, some in _by_shape(runs) if (ranking := _rank(some, gpus, ledger))
        }
        if not rankings:
            continue
        # What failed on one shape is not trusted with shapes that nobody ran.
        suspects = {run.verdict.compiled for run in runs if run.timing.failure}
        shaped += [(target, rows) for rows in _shaped_rows(rankings, suspects, judge, ledger, as_ranges)]
        if rows := _general_rows(list(rankings.values()), suspects, target, judge):
            general.append((target, rows))
        else:
            ledger.warn(runs[0].place, "hole", f"found no legal padded kernel for a general row on {target}")
    return merged(shaped) + merged(general)


def _legal_runs(
    entries: Iterable[Entry], judge: Judge, ledger: Ledger
) -> dict[tuple[GpuTarget, Hashable], list[_Run]]:
    keys: dict[tuple[GpuTarget, Hashable], list[_Run]] = {}
    for (place, _, fields, _, timing, *_), target, verdict in judge.legal(entries, ledger):
        assert timing is not None
        dtype = verdict.kernel.dtype
        peak = peak_tflops(target, max(ELEMENT_BITS[dtype.a], ELEMENT_BITS[dtype.b]))
        if obstacle := judge.obstacle(verdict, dict(timing.shape)):
            sizes = ", ".join(f"{name}={size}" for name, size in timing.shape)
            ledger.record(place, Fate.ILLEGAL, f"the kernel cannot run {sizes}: {obstacle}")
            continue
        if timing.tflops > peak and not timing.failure:
            failure = (
                f"{timing.tflops:.6g} TFLOPS beats the peak of {target}, at most {peak:.0f} for {dtype.a}; "
                "the kernel did not run, or the unit, decimal mark or GPU is another"
            )
            timing = timing._replace(failure=failure)
        keys.setdefault((target, judge.op.key(verdict.kernel)), []).append(
            _Run(place, fields, timing, verdict)
        )
    return keys


def _by_shape(runs: Sequence[_Run]) -> list[tuple[_Shape, list[_Run]]]:
    """`cu_count` keeps two products of one target apart. Of equal sizes, the narrower shape is first."""
    products = {run.timing.product for run in runs}
    shapes: dict[_Shape, list[_Run]] = {}
    for run in runs:
        shape, product = run.timing.shape, run.timing.product
        if len(products) > 1 and product and product.cu_count and "cu_count" not in dict(shape):
            shape = (*shape, ("cu_count", product.cu_count))
        shapes.setdefault(shape, []).append(run)
    return sorted(shapes.items(), key=lambda item: (item[0][:3], -len(item[0]), item[0]))


def _rank(runs: list[_Run], gpus: Counter[str], ledger: Ledger) -> _Ranking:
    """A kernel that failed once is out."""
    failed = {(run.kernel, run.timing.budget_percent): run.place for run in runs if run.timing.failure}
    sound = []
    for run in runs:
        if run.timing.failure:
            ledger.record(run.place, Fate.FAILED, run.timing.failure)
        elif other := failed.get((run.kernel, run.timing.budget_percent)):
            message = f"the same kernel failed on this shape at {other.seen_from(run.place)}"
            ledger.record(run.place, Fate.CONFLICT, message)
        else:
            sound.append(run)
    gpu = max((run.gpu for run in sound if run.gpu), key=lambda name: (gpus[name], name), default="")
    budget = max((run.timing.budget_percent for run in sound if run.gpu in ("", gpu)), default=None)
    best: dict[Hashable, _Run] = {}
    # The split and the fields settle a tie, so that the order of the lines does not.
    for run in sorted(
        sound, key=lambda run: (run.timing.slowness, run.fields.get("split_k", 1), repr(run.fields))
    ):
        if run.gpu not in ("", gpu):
            message = (
                f"timed on {run.gpu}, which `when` cannot tell from {gpu}; import each into its own table"
            )
            ledger.record(run.place, Fate.OTHER_LAUNCH, message)
        elif run.timing.budget_percent != budget:
            message = (
                f"timed with {_budget(run.timing)}, which `when` cannot tell from this shape's plainer runs"
            )
            ledger.record(run.place, Fate.OTHER_LAUNCH, message)
        elif run.timing.is_winner and best and run.kernel not in best:
            winner = next(iter(best.values()))
            best[run.kernel] = run
            message = (
                f"a duplicate of the shape at {winner.place.seen_from(run.place)}, whose faster kernel wins"
            )
            ledger.record(run.place, Fate.CONFLICT, message)
        elif (first := best.setdefault(run.kernel, run)) is run:
            ledger.record(run.place, Fate.KEPT if len(best) == 1 else Fate.SLOWER)
        elif first.timing.slowness == run.timing.slowness:
            ledger.record(run.place, Fate.REPEAT, f"repeats {first.place.seen_from(run.place)}")
        else:
            message = (
                f"a duplicate of {first.place.seen_from(run.place)} with another timing; "
                f"its {first.timing.tflops:.6g} TFLOPS count, not these {run.timing.tflops:.6g}"
            )
            ledger.record(run.place, Fate.CONFLICT, message)
    return list(best.values())


def _speed(timing: Timing) -> str:
    return f"{timing.tflops:.4g} TFLOPS" if timing.tflops else ""


def _budget(timing: Timing) -> str:
    return f"budget_pct {timing.budget_percent}" if timing.budget_percent != 100 else ""


def _winning_row(run: _Run, shape: _Shape) -> Row:
    remark = " with ".join(filter(None, (_speed(run.timing), _budget(run.timing))))
    return Row({**run.fields, "when": dict(shape)}, remark)


def _shaped_rows(
    rankings: dict[_Shape, _Ranking], suspects: set[Hashable], judge: Judge, ledger: Ledger, as_ranges: bool
) -> Iterator[list[Row]]:
    """In groups, within which rows may overlap and so keep their order."""
    groups: dict[_Shape, dict[_Shape, dict[int, _Ranking]]] = {}  # then by what the shape says besides M
    for shape, ranking in rankings.items():
        (_, m), rest = shape[0], shape[1:]
        groups.setdefault(rest[:2] if as_ranges else shape[:3], {}).setdefault(rest, {})[m] = ranking
    for _, lines in sorted(groups.items()):
        rows = []
        for rest in sorted(lines, key=lambda rest: (-len(rest), rest)):
            ranged = _ranged_runs(lines[rest], suspects, judge, ledger) if as_ranges else {}
            exact = {m: ranking[0] for m, ranking in lines[rest].items() if ranking[0] is not ranged.get(m)}
            rows += [_winning_row(run, (("m", m), *rest)) for m, run in exact.items()]
            rows += _range_rows(ranged, exact, dict(rest), judge)
        yield rows


def _ranged_runs(
    rankings: dict[int, _Ranking], suspects: set[Hashable], judge: Judge, ledger: Ledger
) -> dict[int, _Run]:
    """At each timed M, the fastest kernel that may take a range. Any faster one keeps its very shape."""
    runs = {}
    for m, ranking in rankings.items():
        # A kernel that runs this M, and has no step along M, runs every smaller one.
        free = (
            run for run in ranking if judge.m_step(run.verdict) == 1 and run.verdict.compiled not in suspects
        )
        if run := next(free, None):
            runs[m] = run
        if run is not ranking[0]:
            message = (
                "this winner keeps its exact shape, as it does not run every M or failed on another shape"
            )
            ledger.note(ranking[0].place, "exact-shape", message)
    return runs


def _range_rows(
    runs: dict[int, _Run], exact: Container[int], rest: dict[str, int], judge: Judge
) -> Iterator[Row]:
    low = 1
    for m, span in ranges_of({m: run.kernel for m, run in runs.items()}, attrgetter("tile.m")).items():
        high = _largest_that_runs(runs[m].verdict, range(m, span.stop), rest, judge)
        if not all(size in exact for size in range(low, high + 1)):
            bounds = high if low == high else {"max": high} if low == 1 else {"min": low, "max": high}
            yield Row(
                {**runs[m].fields, "when": {"m": bounds, **rest}},
                f"{_speed(runs[m].timing) or 'listed'} at m={m}",
            )
        low = high + 1


def _largest_that_runs(verdict: Verdict, ms: range, rest: dict[str, int], judge: Judge) -> int:
    """Past the timed M, a matrix may grow too large to address."""
    return ms[bisect_left(ms, True, key=lambda m: bool(judge.obstacle(verdict, {"m": m, **rest}))) - 1]


def _general_rows(
    rankings: list[_Ranking], suspects: set[Hashable], target: GpuTarget, judge: Judge
) -> list[Row]:
    """The first that is legal and leaves no hole, of the kernels by how near they come to the winners."""
    scores: dict[Hashable, float] = {}
    kernels: dict[Hashable, Spelled] = {}
    for ranking in rankings:
        fastest = ranking[0].timing.tflops
        # Each kernel counts once, with its best split.
        for kernel, run in {run.verdict.compiled: run for run in reversed(ranking)}.items():
            scores[kernel] = scores.get(kernel, 0) + (run.timing.tflops / fastest if fastest else 1)
        for run in ranking:
            kernels.setdefault(
                run.verdict.compiled,
                {key: each for key, each in run.fields.items() if key not in judge.op.launch_fields},
            )
    best_first = sorted(kernels, key=lambda kernel: (kernel in suspects, -scores[kernel]))
    candidates = [kernels[each] for each in best_first]

    def leaves_hole(fields: Spelled) -> bool | None:
        """None if it is illegal."""
        if (verdict := judge.verdict(fields, target)).fault:
            return None
        return uncovered_point(judge.op.must_cover(verdict.kernel), judge.reach(verdict, {})) is not None

    trusted = [kernels[each] for each in best_first if each not in suspects]
    leading = filter(leaves_hole, judge.importer.leading_rows(trusted))
    for fields in judge.importer.general_rows(candidates, best_first[0]):
        if leaves_hole(fields) is False:
            rows = [Row(each, "every other shape that it can run") for each in leading]
            return [*rows, Row(fields, "every other shape")]
    return []
