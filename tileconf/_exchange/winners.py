"""Makes a dispatch table from timed kernels: the fastest legal one for each shape, then a general row."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from tileconf._base.first_match import uncovered_point
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place
from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.judge import Judge
from tileconf._ops.importer import Entry, Row, Timing, merged

_Shape = tuple[tuple[str, int], ...]


class _Run(NamedTuple):
    place: Place
    fields: Spelled
    timing: Timing
    kernel: Hashable

    @property
    def slowness(self) -> tuple[float, float]:
        """TFLOPS first, as Tile Engine's JSON rounds the latency to 0.01 ms."""
        return -self.timing.tflops, self.timing.milliseconds

    @property
    def launch(self) -> tuple[int, int]:
        """The plainest sorts first."""
        return self.timing.split_k, -self.timing.budget_percent


def dispatch_rows(entries: Iterable[Entry], judge: Judge, ledger: Ledger) -> list[Row]:
    shaped, general = [], []
    for (target, *_), runs_by_shape in _legal_runs(entries, judge, ledger).items():
        rankings = [ranking for _, runs in sorted(runs_by_shape.items()) if (ranking := _rank(runs, ledger))]
        shaped += [(target, [_winning_row(ranking[0])]) for ranking in rankings]
        if not rankings:
            continue
        if fields := _general_fields(rankings, target, judge):
            general.append((target, [Row(fields, "every other shape")]))
        else:
            ledger.warn(
                rankings[0][0].place, "hole", f"found no legal padded kernel for a general row on {target}"
            )
    return merged(shaped) + merged(general)


def _legal_runs(
    entries: Iterable[Entry], judge: Judge, ledger: Ledger
) -> dict[tuple[GpuTarget, Hashable], dict[_Shape, list[_Run]]]:
    keys: dict[tuple[GpuTarget, Hashable], dict[_Shape, list[_Run]]] = {}
    lookup = judge.op.lookup
    for (place, _, fields, _, timing, _), target, verdict in judge.legal(entries, ledger):
        assert timing is not None
        problem = dict(timing.shape)
        if fault := next(filter(None, (lookup.obstacle(c, problem) for c in verdict.revisions)), None):
            sizes = ", ".join(f"{name}={size}" for name, size in timing.shape)
            ledger.record(place, Fate.ILLEGAL, f"the kernel cannot run {sizes}: {fault.message}")
        else:
            runs = keys.setdefault((target, judge.op.key(verdict.kernel)), {}).setdefault(timing.shape, [])
            runs.append(_Run(place, fields, timing, verdict.kernel))
    return keys


def _rank(runs: list[_Run], ledger: Ledger) -> list[_Run]:
    """One shape's runs, fastest first and each kernel once. A kernel that failed once is out."""
    failed = {(run.kernel, run.launch): run.place for run in runs if run.timing.failure}
    sound = []
    for run in runs:
        if run.timing.failure:
            ledger.record(run.place, Fate.FAILED, run.timing.failure)
        elif other := failed.get((run.kernel, run.launch)):
            message = f"the same kernel failed on this shape at {other.seen_from(run.place)}"
            ledger.record(run.place, Fate.CONFLICT, message)
        else:
            sound.append(run)
    plainest = min((run.launch for run in sound), default=None)
    best: dict[Hashable, _Run] = {}
    # The fields settle a tie, so that the order of the lines does not.
    for run in sorted(sound, key=lambda run: (run.slowness, repr(run.fields))):
        if run.launch != plainest:
            message = (
                f"timed with {_launch(run.timing)}, which `when` cannot tell from this shape's plainer runs"
            )
            ledger.record(run.place, Fate.OTHER_LAUNCH, message)
        elif (first := best.setdefault(run.kernel, run)) is run:
            ledger.record(run.place, Fate.KEPT if len(best) == 1 else Fate.SLOWER)
        elif first.slowness == run.slowness:
            ledger.record(run.place, Fate.REPEAT, f"repeats {first.place.seen_from(run.place)}")
        else:
            message = (
                f"a duplicate of {first.place.seen_from(run.place)} with another timing; "
                f"its {first.timing.tflops:.6g} TFLOPS count, not these {run.timing.tflops:.6g}"
            )
            ledger.record(run.place, Fate.CONFLICT, message)
    return list(best.values())


def _launch(timing: Timing) -> str:
    settings = [f"split_k {timing.split_k}"] * (timing.split_k != 1)
    return " and ".join(settings + [f"budget_pct {timing.budget_percent}"] * (timing.budget_percent != 100))


def _winning_row(run: _Run) -> Row:
    remark = " with ".join(filter(None, (f"{run.timing.tflops:.4g} TFLOPS", _launch(run.timing))))
    return Row({**run.fields, "when": dict(run.timing.shape)}, remark)


def _general_fields(rankings: list[list[_Run]], target: GpuTarget, judge: Judge) -> Spelled | None:
    """The first that is legal and leaves no hole, of the kernels by how near they come to the winners."""
    scores: dict[Hashable, float] = {}
    kernels: dict[Hashable, Spelled] = {}
    for ranking in rankings:
        for run in ranking:
            scores[run.kernel] = scores.get(run.kernel, 0) + run.timing.tflops / ranking[0].timing.tflops
            kernels[run.kernel] = run.fields
    best_first = sorted(scores, key=lambda kernel: -scores[kernel])
    for fields in judge.importer.general_rows([kernels[each] for each in best_first], best_first[0]):
        verdict = judge.verdict(fields, target)
        if not verdict.fault:
            wanted = judge.op.must_cover(verdict.kernel)
            if uncovered_point(wanted, judge.reach(verdict, {})) is None:
                return fields
    return None
