"""Writes the compile-fail tests. Each starts with its expected error, and builds with -DLEGAL_TWIN."""

from collections.abc import Iterator, Sequence

from tileconf._compiler.check.examples import Example, failing_example, repaired_example
from tileconf._compiler.check.tables import Table
from tileconf._compiler.emit.render import render
from tileconf._compiler.emit.rule_headers import error_prefix
from tileconf._rules import cpp


def compile_fail_cases(tables: Sequence[Table]) -> Iterator[tuple[str, str]]:
    for op in dict.fromkeys(table.op for table in tables):
        for rule in op.rules.rules.values():
            fields = zip(_fields(repaired_example(op, rule)), _fields(failing_example(op, rule)), strict=True)
            strictness = "warnings_too" if rule.warning else "errors"
            source = render(
                "rule_case.cpp", op=op, message=error_prefix(rule), fields=fields, strictness=strictness
            )
            yield f"compile_fail/rule.{op.name}.{rule.code}.cpp", source
    for table in tables:
        for case in table.op.refused_lookups([kernel._config for kernel in table.kernels]):
            yield (
                f"compile_fail/table.{table.name}.{case.name}.cpp",
                render("lookup_case.cpp", table=table, case=case),
            )


def _fields(example: Example) -> list[str]:
    ck = cpp.literal(example.ck) if example.ck else "CkRevision::unspecified"
    fields = example.config._asdict().items()
    return [f".{name} = {ck if name == 'ck' else cpp.literal(value)}" for name, value in fields]
