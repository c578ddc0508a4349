"""`tileconf lookup`: says which row takes a problem, and why each earlier row does not."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping

from tileconf._base.diagnostics import UsageError, listing
from tileconf._base.readers import BOOLEAN, Invalid
from tileconf._ck.hardware import GpuTarget
from tileconf._cli import common, formats
from tileconf._cli.lookup_parts import (
    described,
    described_winner,
    named_tables,
    one_target,
    place_of,
    problem_flags,
)
from tileconf._compiler.check.tables import Table
from tileconf._ops.lookup import Option
from tileconf._views.lookup import Answer, NoProblemError, answer, flag, nearest_refusal, read_problem


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    parser.add_argument("--target", dest="targets", action="append", metavar="TARGET", help="the one GPU")
    parser.add_argument(
        "--table", metavar="NAME", help="only this table (default: each that the problem suits)"
    )
    parser.add_argument("--format", choices=("text", "json", "csv"), default="text")
    parser.add_argument(
        "--problems", metavar="FILE.csv", help="answer each row; flags give what its columns do not"
    )
    problem = parser.add_argument_group("the problem")
    for name, option in problem_flags().items():
        if _is_switch(option):
            metavar = "BOOL" if option.reader is BOOLEAN else None
            problem.add_argument(flag(name), nargs="?", const="true", metavar=metavar, help=option.help)
        else:
            problem.add_argument(flag(name), help=option.help)


def _is_switch(option: Option) -> bool:
    """Such a flag may stand alone, as in `--mask --lse`."""
    try:
        option.reader.read("true")
    except Invalid:
        return False
    return True


def run(arguments: Namespace) -> int:
    texts = {name: text for name in problem_flags() if (text := getattr(arguments, name)) is not None}
    if arguments.problems is not None:
        from tileconf._cli import lookup_problems

        return lookup_problems.run(arguments, texts)
    if arguments.format == "csv":
        raise UsageError("--format csv is for --problems")
    report = common.check_for(arguments, common.load_tables(arguments), arguments.targets)
    if not report.ok:
        formats.print_diagnostics(report, sys.stderr)
        return common.EXIT_FAULT
    target = one_target(arguments.targets, report.kernels)
    answers = _answers(named_tables(report._tables, arguments.table), target, texts)
    if arguments.format == "json":
        print(json.dumps({"target": target, "tables": list(map(_as_json, answers))}))
    else:
        print("\n".join(line for each in answers for line in _as_text(each, target)))
    return 0 if any(each.winner for each in answers) else common.EXIT_FAULT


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
    places = Counter(map(place_of, filter(None, [winner, *(kernel for kernel, _ in found.losers)])))
    for kernel, reason in found.losers:
        # A line stands for many fallbacks, or for a whole sweep.
        is_one_of_many = kernel._is_fallback or places[place_of(kernel)] > 1
        yield f"  {place_of(kernel)}: lost: {reason}" + f" [{kernel.name}]" * is_one_of_many
    if winner and found.lack:
        yield f"  {place_of(winner)}: `select` gives this row, but {found.lack}"
    elif winner:
        settings = "".join(f", with {name} {value}" for name, value in found.settings.items() if value != 1)
        yield f"  {place_of(winner)}: wins, as {winner.id}{settings}"


def _verdict(found: Answer) -> str:
    if found.lack:
        return "no kernel serves this problem, so `launch` fails"
    return found.winner.name if found.winner else "no row takes this problem"


def _as_json(found: Answer) -> dict[str, object]:
    return {
        "table": found.table.name,
        "op": found.table.op.name,
        "kernel": described_winner(found),
        "launches": bool(found.winner) and not found.lack,
        "lacks": found.lack,
        "lost": [described(kernel) | {"reason": reason} for kernel, reason in found.losers],
    }
