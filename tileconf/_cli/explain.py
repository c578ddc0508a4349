"""`tileconf explain`: prints a rule's page, or why a sweep dropped a point."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace

from tileconf._api import revision_from
from tileconf._base.diagnostics import UsageError, listing, nearest, quoted
from tileconf._base.readers import Invalid
from tileconf._cli import formats
from tileconf._cli.common import EXIT_FAULT, add_ck_arguments
from tileconf._compiler.check.tables import Report
from tileconf._compiler.load.discover import DEFAULT_FOLDER, load_files
from tileconf._ops.fields import rule_code
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.explain.pages import rule_page, table_code_page
from tileconf._views.explain.table_codes import TABLE_CODES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="CODE | PATH... NAME | PATH... FIELD=VALUE",
        help="a code such as lds-capacity, or tables and a point of their sweeps (default: list the codes)",
    )
    parser.add_argument("--op", choices=OP_NAMES, help="only this op's rule, where several have the code")
    add_ck_arguments(parser, "list the facts, or judge a sweep's point,")
    parser.add_argument("--targets", action="append", metavar="LIST", help="the targets of a sweep's point")


def run(arguments: Namespace) -> int:
    words = arguments.words
    if len(words) > 1 or any(_is_pair(word) or _is_name(word) or _is_path(word) for word in words):
        return _explain_points(arguments)
    if not words and (arguments.ck or arguments.ck_facts):
        from tileconf._compiler.load.ck_choice import choose_ck
        from tileconf._views.explain.facts import fact_lines

        chosen = choose_ck(arguments.ck, arguments.ck_facts)
        print("\n".join(fact_lines(chosen.revision, chosen.sources)))
        return 0
    ops = map(find_op, [arguments.op] if arguments.op else OP_NAMES)
    rules = [(op, rule) for op in ops for rule in op.rules.rules.values()]
    if not words:
        lines = [(rule.code, op.name, rule.summary) for op, rule in rules]
        lines += [
            (code, each.kind, each.text.partition(". ")[0].rstrip(".")) for code, each in TABLE_CODES.items()
        ]
        code_width, op_width = (max(len(line[column]) for line in lines) + 2 for column in (0, 1))
        for code, owner, summary in lines:
            print(f"{code:<{code_width}}{owner:<{op_width}}{summary}")
        return 0
    code = rule_code(words[0])
    pages = [rule_page(op, rule) for op, rule in rules if rule.code == code]
    if code in TABLE_CODES:
        pages.append(table_code_page(code))
    if not pages:
        guess = nearest(code, [*TABLE_CODES, *(rule.code for _, rule in rules)])
        hint = f"did you mean '{guess}'?" if guess else "`tileconf explain` lists them"
        raise UsageError(f"unknown code {quoted(words[0])}; {hint}")
    print("\n".join(pages), end="")
    return 0


def _is_pair(word: str) -> bool:
    return "=" in word and not os.path.exists(word)


def _is_name(word: str) -> bool:
    return bool(re.fullmatch(r"[\w-]*_b?[0-9]+x[0-9]+x[\w-]*", word)) and not os.path.exists(word)


def _is_path(word: str) -> bool:
    return word.endswith((".yaml", ".yml")) or os.sep in word or word == DEFAULT_FOLDER


def _explain_points(arguments: Namespace) -> int:
    from tileconf._exchange.names import read_name
    from tileconf._ops.importer import as_loaded
    from tileconf._views.explain.points import explain_points
    from tileconf._views.explain.question import read_pairs

    names, pairs = (list(filter(test, arguments.words)) for test in (_is_name, _is_pair))
    paths = [word for word in arguments.words if word not in names + pairs] or [DEFAULT_FOLDER]
    if len(names) > 1:
        raise UsageError("give one kernel name at a time")
    try:
        op_name, named, _ = read_name(names[0]) if names else (arguments.op, {}, ())
    except Invalid as error:
        raise UsageError(f"{quoted(names[0])}: {error}") from None
    fields = as_loaded(named) | read_pairs(pairs)
    if arguments.targets and "targets" in fields:
        print("tileconf: note: --targets replaces the point's own targets", file=sys.stderr)
    fields |= {"targets": arguments.targets} if arguments.targets else {}
    files = load_files(paths)
    if faults := [fault for file in files for fault in file.diagnostics]:
        formats.print_diagnostics(Report(files, [], faults), sys.stderr)
        return EXIT_FAULT
    files = [file for file in files if file.sweeps and op_name in (None, file.header.op)]
    if not files:
        raise UsageError(f"{listing(paths, 'and')}: no {f'{op_name} ' if op_name else ''}sweep")
    ck = revision_from(arguments.ck or None, arguments.ck_facts)
    print("\n".join(explain_points(files, fields, names[0] if names else None, ck)))
    return 0
