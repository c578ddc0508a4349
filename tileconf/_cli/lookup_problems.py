"""`tileconf lookup --problems`: answers a CSV file of problems, as text, JSON or CSV."""

import csv
import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError, counted, listing
from tileconf._base.importing.ledger import Ledger
from tileconf._base.importing.source import BadSource
from tileconf._ck.hardware import GpuTarget
from tileconf._cli import common, formats, lookup_parts
from tileconf._exchange.problems import Problem, read_problems
from tileconf._ops.lookup import EXTENT
from tileconf._views.lookup import Answer
from tileconf._views.problems import Answerer, Status, status


class _Answered(NamedTuple):
    problem: Problem
    target: GpuTarget
    found: Answer
    status: Status


def run(arguments: Namespace, flags: Mapping[str, str]) -> int:
    with common.lasting_objects():
        problems = _read(arguments.problems)
        # The file's own targets hold over --target, so the tables are then judged for all of theirs.
        targets = None if any(problem.targets for problem in problems) else arguments.targets
        report = common.check_for(arguments, common.load_tables(arguments), targets)
        if not report.ok:
            formats.print_diagnostics(report, sys.stderr)
            return common.EXIT_FAULT
        is_needed = not all(problem.targets for problem in problems)
        default = (lookup_parts.one_target(arguments.targets, report.kernels),) if is_needed else ()
        answerer = Answerer(lookup_parts.named_tables(report._tables, arguments.table), flags)
        answered = [_answer(answerer, problem, problem.targets or default) for problem in problems]
        for note in _cu_count_notes(answered, flags):
            print(f"tileconf: note: {note}", file=sys.stderr)
        {"text": _print_text, "json": _print_json, "csv": _print_csv}[arguments.format](answered)
    return common.EXIT_FAULT if any(each.status == "none" for each in answered) else 0


def _read(path: str) -> list[Problem]:
    options, ledger = lookup_parts.problem_flags(), Ledger()
    try:
        sizes = [name for name, option in options.items() if option.reader is EXTENT]
        problems = read_problems(path, options, sizes, ledger)
    except BadSource as error:
        raise UsageError(f"{error.place}: {error}") from None
    for warning in ledger.warnings():
        print(warning, file=sys.stderr)
    if ledger.has_losses:
        raise UsageError(f"{path}: not every problem can be read, so none was answered")
    if not problems:
        raise UsageError(f"{path} has a header and no problem")
    return problems


def _answer(answerer: Answerer, problem: Problem, targets: Sequence[GpuTarget]) -> _Answered:
    try:
        if len(targets) > 1:
            raise UsageError(f"the row must name one GPU, such as {targets[0]}")
        found = answerer.answer(targets[0], problem.texts)
        return _Answered(problem, targets[0], found, status(found))
    except UsageError as error:
        raise UsageError(f"{problem.place}: {error}") from None


def _cu_count_notes(answered: Sequence[_Answered], flags: Mapping[str, str]) -> Iterator[str]:
    """Every row from AITER's files has such a bound, so without the count every shape would look untuned."""
    untuned = {
        (found.table.name, target): found.table
        for problem, target, found, state in answered
        if "cu_count" not in problem.texts and "cu_count" not in flags and state != "tuned"
    }
    for (name, target), table in untuned.items():
        bounds = {each._when.get("cu_count") for each in table.kernels if each._config.target == target}
        if counts := sorted({each.min for each in bounds if each and each.min}):
            yield (
                f"{name} keeps rows on {target} to a number of compute units, and those take no problem that "
                f"lacks one; give a column cu_num, or --cu-count {listing(map(str, counts))}"
            )


def _print_text(answered: Sequence[_Answered]) -> None:
    for problem, _, found, state in answered:
        asked = " ".join(f"{name}={text}" for name, text in problem.texts.items())
        if found.winner and not found.lack:
            settings = "".join(f", {name} {value}" for name, value in found.settings.items() if value != 1)
            mark = "; only the general row takes it" * (state == "general")
            verdict = f"{found.winner.name}{settings} ({lookup_parts.place_of(found.winner)}){mark}"
        else:
            verdict = "no row takes it" + (f": {found.lack}" if found.lack else "")
        print(f"{problem.place.file}:{problem.place.line}: {asked}: {verdict}")
    counts = Counter(each.status for each in answered)
    print(
        f"{counted(len(answered), 'problem')}: {counts['tuned']} tuned, "
        f"{counts['general']} left to a general row, {counts['none']} with no row"
    )


def _print_json(answered: Sequence[_Answered]) -> None:
    problems = [
        {
            "line": problem.place.line,
            "target": target,
            "table": found.table.name,
            "status": state,
            "kernel": None if found.lack else lookup_parts.described_winner(found),
        }
        for problem, target, found, state in answered
    ]
    print(json.dumps({"problems": problems}))


def _print_csv(answered: Sequence[_Answered]) -> None:
    """The problem's own columns, then the answer's. A row's split takes the place of the problem's."""
    rows = []
    for problem, target, found, state in answered:
        row = {"line": problem.place.line, "target": target, **problem.texts, "status": state}
        if found.winner and not found.lack:
            winner = found.winner
            row |= {
                "kernel": winner.name,
                **found.settings,
                "id": winner.id,
                "row": lookup_parts.place_of(winner),
            }
        # A spreadsheet would run a cell that starts like a formula.
        rows.append({name: f"'{cell}" if str(cell)[:1] in "=+-@" else cell for name, cell in row.items()})
    asked = (name for each in answered for name in each.problem.texts)
    settings = (name for each in answered for name in each.found.table.op.lookup.setting_names)
    headings = dict.fromkeys(("line", "target", *asked, "status", "kernel", *settings, "id", "row"))
    writer = csv.DictWriter(sys.stdout, list(headings), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
