"""`tileconf lookup`: says which row takes a problem, and why each earlier row does not."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tileconf._api import check
from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.readers import BOOLEAN, unknown
from tileconf._ck.hardware import GpuTarget
from tileconf._cli import common, formats
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._ops.fields import TARGETS
from tileconf._ops.lookup import Option
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.lookup import Answer, NoProblemError, answer, flag, nearest_refusal, read_problem

_KERNEL_KEYS = ("file", "row", "name", "id", "lds_bytes", "block_size")


def _problem_flags() -> dict[str, Option]:
    """Each as the first op that has it words it."""
    flags: dict[str, Option] = {}
    for op in map(find_op, OP_NAMES):
        for name, option in op.lookup.options.items():
            flags.setdefault(name, option)
    return flags


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument("--target", dest="targets", action="append", metavar="TARGET", help="the one GPU")
    parser.add_argument(
        "--table", metavar="NAME", help="only this table (default: each that the problem suits)"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    problem = parser.add_argument_group("the problem")
    for name, option in _problem_flags().items():
        if option.reader is BOOLEAN:
            problem.add_argument(flag(name), nargs="?", const="true", metavar="BOOL", help=option.help)
        else:
            problem.add_argument(flag(name), help=option.help)


def run(arguments: Namespace) -> int:
    report = check(
        common.load_tables(arguments), ck=arguments.ck, ck_facts=arguments.ck_facts, targets=arguments.targets
    )
    if not report.ok:
        formats.print_diagnostics(report, sys.stderr)
        return common.EXIT_FAULT
    target = _one_target(arguments.targets, report.kernels)
    texts = {name: text for name in _problem_flags() if (text := getattr(arguments, name)) is not None}
    answers = _answers(_named(report._tables, arguments.table), target, texts)
    if arguments.format == "json":
        print(json.dumps({"target": target, "tables": list(map(_as_json, answers))}))
    else:
        print("\n".join(line for each in answers for line in _as_text(each, target)))
    return 0 if any(each.winner for each in answers) else common.EXIT_FAULT


def _one_target(named: Sequence[str] | None, kernels: Sequence[Kernel]) -> GpuTarget:
    targets = TARGETS.read(",".join(named)) if named else {kernel._config.target for kernel in kernels}
    if len(targets) != 1:
        raise UsageError(f"--target must name one GPU, such as {min(targets, default=GpuTarget.gfx942)}")
    return GpuTarget(*targets)


def _named(tables: list[Table], name: str | None) -> list[Table]:
    chosen = [table for table in tables if name in (None, table.name)]
    if name is not None and not chosen:
        raise UsageError(unknown("table", name, (table.name for table in tables)))
    if not chosen:
        raise UsageError("there is no table to look in")
    return chosen


def _answers(tables: list[Table], target: GpuTarget, texts: Mapping[str, str]) -> list[Answer]:
    """From the tables that come nearest to being meant: of the right op, with the key, and no pool."""
    answers = []
    refusals = []
    for table in tables:
        try:
            answers.append(answer(table, target, read_problem(table.op, texts)))
        except NoProblemError as error:
            refusals.append(error)
    if not answers:
        raise nearest_refusal(refusals)

    def distance(each: Answer) -> tuple[bool, bool]:
        return not (each.winner or each.losers), each.table.usage != "dispatch"

    return [each for each in answers if distance(each) == min(map(distance, answers))]


def _as_text(found: Answer, target: GpuTarget) -> Iterator[str]:
    table, winner = found.table, found.winner
    if not winner and not found.losers:
        other_keys = f"no row has this key; it has {listing(found.keys, 'and')}" if found.keys else ""
        yield f"{table.name} on {target}: {other_keys or 'it has no row for that GPU'}"
        return
    key = table.op.describe_key((winner or found.losers[0][0])._config)
    yield f"{table.name} on {target}, {key}: {_verdict(found)}"
    places = Counter(map(_place, filter(None, [winner, *(kernel for kernel, _ in found.losers)])))
    for kernel, reason in found.losers:
        # A line stands for many fallbacks, or for a whole sweep.
        is_one_of_many = kernel._is_fallback or places[_place(kernel)] > 1
        yield f"  {_place(kernel)}: lost: {reason}" + f" [{kernel.name}]" * is_one_of_many
    if winner and found.lack:
        yield f"  {_place(winner)}: `select` gives this row, but {found.lack}"
    elif winner:
        settings = "".join(f", with {name} {value}" for name, value in found.settings.items() if value != 1)
        yield f"  {_place(winner)}: wins, as {winner.id}{settings}"


def _verdict(found: Answer) -> str:
    if found.lack:
        return "no kernel serves this problem, so `launch` fails"
    return found.winner.name if found.winner else "no row takes this problem"


def _place(kernel: Kernel) -> str:
    return f"{kernel.file}:{kernel._row.span.line}{' (fallback)' if kernel._is_fallback else ''}"


def _as_json(found: Answer) -> dict[str, object]:
    def described(kernel: Kernel) -> dict[str, object]:
        extra = {"line": kernel._row.span.line, "fallback": kernel._is_fallback}
        return {key: getattr(kernel, key) for key in _KERNEL_KEYS} | extra

    return {
        "table": found.table.name,
        "op": found.table.op.name,
        "kernel": {**described(found.winner), **found.settings} if found.winner else None,
        "launches": bool(found.winner) and not found.lack,
        "lacks": found.lack,
        "lost": [described(kernel) | {"reason": reason} for kernel, reason in found.losers],
    }
