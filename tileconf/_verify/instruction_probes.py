"""Compiles a tiny kernel without CK, to show that a warp tile's matrix instruction exists."""

from collections.abc import Mapping, Sequence

from tileconf._base.diagnostics import listing
from tileconf._ck.flags import EVERY_KERNEL
from tileconf._ck.hardware import GpuTarget, Isa, isa
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.proof import Product
from tileconf._verify.assembly import read_kernels
from tileconf._verify.comparison import Evidence, Status, verdict_text, waives_an_error
from tileconf._verify.compile_job import CompileJob, cause_of
from tileconf._verify.compiler_output import Failure
from tileconf._verify.instructions import (
    EMPTY_KERNEL,
    KERNEL_NAME,
    Instruction,
    instruction_for,
    spellings_in,
)
from tileconf._verify.job import NoVerdict, Outcome
from tileconf._verify.runner import Answer, Runner
from tileconf._verify.selection import as_its_table_judges

_UNKNOWN_BUILTIN = "use of undeclared identifier '__builtin_amdgcn_"


class _InstructionJob(CompileJob):
    def read_assembly(self, assembly: str) -> Outcome:
        if KERNEL_NAME not in read_kernels(assembly):
            return NoVerdict("the compiler's assembly holds no probe")
        return {"found": spellings_in(assembly)}


def _job(target: GpuTarget, what: str, source: str) -> _InstructionJob:
    return _InstructionJob(
        f"{target} {what}", source, (), (f"--offload-arch={target}", *EVERY_KERNEL.required)
    )


_Wanted = dict[Product, Instruction | None]
_Answers = Mapping[tuple[GpuTarget, Instruction], Answer]


def probe_kernels(kernels: Sequence[Kernel], runner: Runner, *, refused_too: bool) -> dict[Kernel, Evidence]:
    judged = {kernel: as_its_table_judges(kernel) for kernel in kernels if _products(kernel)}
    wanted: dict[Kernel, _Wanted] = {
        kernel: {product: instruction_for(kernel._config.target, product) for product in _products(kernel)}
        for kernel in judged
        if judged[kernel].legal or refused_too
    }
    if not wanted:
        return {}
    obstacles = _obstacles(list(dict.fromkeys(kernel._config.target for kernel in wanted)), runner)
    jobs = {
        (target, each): _job(target, f"probe of {each.spelling}", each.source)
        for kernel, instructions in wanted.items()
        if (target := kernel._config.target) not in obstacles
        for each in filter(None, instructions.values())
    }
    answers = dict(zip(jobs, runner.answers(list(jobs.values()), "probing"), strict=True))
    return {
        kernel: _evidence(Status.SKIPPED, obstacles[kernel._config.target], instructions)
        if kernel._config.target in obstacles
        else _judge(judged[kernel], instructions, answers)
        for kernel, instructions in wanted.items()
    }


def _products(kernel: Kernel) -> list[Product]:
    """The scaled ones, whose formats CK and clang do not check, and all of gfx1250, which CK may lack."""
    config = kernel._config
    products = kernel._op.proof.products(config)
    return [each for each in products if each.scale_block or isa(config.target) == Isa.gfx1250]


def _obstacles(targets: Sequence[GpuTarget], runner: Runner) -> dict[GpuTarget, str]:
    """An empty kernel first, so that what the compiler lacks is never taken for a fault of a row."""
    jobs = [_job(target, "empty kernel", EMPTY_KERNEL) for target in targets]
    obstacles = {}
    for target, (outcome, _) in zip(targets, runner.answers(jobs, "trying the compiler"), strict=True):
        if isinstance(outcome, NoVerdict) or "failure" in outcome:
            obstacles[target] = f"the compiler cannot build an empty kernel for {target}: {cause_of(outcome)}"
    return obstacles


def _judge(kernel: Kernel, wanted: _Wanted, answers: _Answers) -> Evidence:
    found: list[str] = []
    faults: list[str] = []
    for product, instruction in wanted.items():
        if instruction is None:
            faults.append(f"no instruction of this kind multiplies {product.a} by {product.b}")
            continue
        outcome = answers[kernel._config.target, instruction].outcome
        if isinstance(outcome, NoVerdict):
            return _evidence(Status.NO_VERDICT, outcome.reason, wanted)
        if "failure" in outcome:
            message = Failure(**outcome["failure"]).message
            # The rules vouch that it exists, so this compiler is older than the instruction.
            if _UNKNOWN_BUILTIN in message and kernel.legal and not waives_an_error(kernel):
                return _evidence(Status.SKIPPED, f"the compiler does not know {instruction.builtin}", wanted)
            faults.append(f"{instruction.spelling} does not compile: {message}")
            continue
        found += outcome["found"]
        if outcome["found"] != [instruction.spelling]:
            made = listing(outcome["found"], "and") if outcome["found"] else "no matrix instruction"
            faults.append(f"the compiler made {made}, not {instruction.spelling}")
    found = list(dict.fromkeys(found))
    verdict, fault = verdict_text(kernel), "; ".join(faults)
    if kernel.legal:
        status, reason = (Status.DISAGREE, f"{verdict}, but {fault}") if faults else (Status.AGREE, "")
    elif faults:
        status, reason = Status.AGREE, f"{verdict}, and {fault}"
    else:
        status, reason = (
            Status.UNDECIDED,
            f"{verdict}; its instruction exists, which does not contradict that",
        )
    return _evidence(status, reason or f"found {listing(found, 'and')}", wanted, found)


def _evidence(status: Status, reason: str, wanted: _Wanted, found: Sequence[str] = ()) -> Evidence:
    expected = list(dict.fromkeys(each.spelling for each in wanted.values() if each))
    return Evidence("probe", status, reason, {"expected": expected, "found": list(found)})
