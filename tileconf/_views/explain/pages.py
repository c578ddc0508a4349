"""One code's page. The terminal and docs/ show the same Markdown."""

import textwrap
from typing import Any

from tileconf._base.diagnostics import Kind
from tileconf._base.spelling import flow, pair
from tileconf._compiler.check import judge
from tileconf._compiler.check.examples import Example, failing_example
from tileconf._ops.op import Op
from tileconf._rules.rule import Rule
from tileconf._views.explain.table_codes import TABLE_CODES

_WIDTH = 100


def rule_page(op: Op[Any], rule: Rule) -> str:
    example = failing_example(op, rule)
    found = judge.findings(op, judge.revisions_of(op, example.config, example.ck), frozenset())
    message = next(finding.fault.message for finding in found if finding.rule is rule)
    repairs = [
        f"`{pair(key, value)}`" if value is not None else f"no `{key}`" for key, value in rule.repair.items()
    ]
    where = "" if example.is_yaml else ", which gets this far only as a config written in C++"
    paragraphs = [
        _heading(rule.code, rule.kind, rule.warning, f"{op.name}, "),
        *map(_filled, rule.reason.split("\n\n")),
        _filled(f"Evidence: {rule.evidence}"),
        f"Failing example{where}:",
        f"```yaml\n{example_table(op, example)}```",
        _filled(f"Message: {message}"),
        _filled(f"Repair: {', '.join(repairs)}"),
    ]
    return "\n\n".join(paragraphs) + "\n"


def table_code_page(code: str) -> str:
    entry = TABLE_CODES[code]
    return f"{_heading(code, entry.kind, entry.warning)}\n\n{_filled(entry.text)}\n"


def example_table(op: Op[Any], example: Example) -> str:
    ck = f'ck: "{example.ck}"\n' if example.ck else ""
    return f"tileconf: 1\nop: {op.name}\nusage: candidates\n{ck}rows:\n  - {flow(example.row)}\n"


def _heading(code: str, kind: Kind, warning: bool, scope: str = "") -> str:
    return f"## {code}\n\n{scope}{'warning' if warning else 'error'}, kind `{kind}`"


def _filled(paragraph: str) -> str:
    return textwrap.fill(paragraph, _WIDTH, break_long_words=False, break_on_hyphens=False)
