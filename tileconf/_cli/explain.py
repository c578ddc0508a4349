from argparse import ArgumentParser, Namespace

from tileconf._diagnostics import UsageError, nearest, quoted
from tileconf._explain.pages import rule_page, table_code_page
from tileconf._explain.table_codes import TABLE_CODES
from tileconf._input.fields import rule_code
from tileconf._ops.registry import OP_NAMES, find_op


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as lds-capacity; without it, lists all")
    parser.add_argument("--op", choices=OP_NAMES, help="only this op's rule, where several have the code")


def run(arguments: Namespace) -> int:
    ops = map(find_op, [arguments.op] if arguments.op else OP_NAMES)
    rules = [(op, rule) for op in ops for rule in op.rules.rules.values()]
    if arguments.code is None:
        for op, rule in rules:
            print(f"{rule.code:<26}{op.name:<10}{rule.summary}")
        for code, entry in TABLE_CODES.items():
            print(f"{code:<26}{entry.kind:<10}{entry.text.partition('. ')[0].rstrip('.')}")
        return 0
    code = rule_code(arguments.code)
    pages = [rule_page(op, rule) for op, rule in rules if rule.code == code]
    if code in TABLE_CODES:
        pages.append(table_code_page(code))
    if not pages:
        guess = nearest(code, [*TABLE_CODES, *(rule.code for _, rule in rules)])
        hint = f"did you mean '{guess}'?" if guess else "`tileconf explain` lists them"
        raise UsageError(f"unknown code {quoted(arguments.code)}; {hint}")
    print("\n".join(pages), end="")
    return 0
