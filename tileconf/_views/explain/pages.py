"""Writes the Markdown page that explains one rule or table fault. The terminal and docs/ show it."""

import textwrap
from typing import Any

from tileconf._base.diagnostics import Kind
from tileconf._base.spelling import flow, pair
from tileconf._compiler.check import judge
from tileconf._compiler.check.examples import Example, failing_example, repair_of
from tileconf._ops.op import Op
from tileconf._rules.rule import Evidence, Rule
from tileconf._views.explain.table_codes import TABLE_CODES

_WIDTH = 100


def rule_page(op: Op[Any], rule: Rule) -> str:
    example = failing_example(op, rule)
    found = judge.findings(op, judge.revisions_of(op, example.config, example.ck), frozenset())
    message = next(finding.fault.message for finding in found if finding.rule is rule)
    repairs = [
        f"`{pair(key, value)}`" if value is not None else f"no `{key}`"
        for key, value in repair_of(op, rule).items()
    ]
    where = "" if example.is_yaml else ", which gets this far only as a config written in C++"
    paragraphs = [
        _heading(rule.code, rule.kind, rule.warning, f"{op.name}, "),
        *map(_filled, rule.reason.split("\n\n")),
        "Evidence:" if rule.is_confirmed else "Evidence, which no compiler or run has confirmed:",
        "\n".join(_filled(f"- {_sentence(each)}", indent="  ") for each in rule.evidence),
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


def _sentence(evidence: Evidence) -> str:
    return f"{evidence.method} {evidence.ck}".rstrip() + (f": {evidence.cites}." if evidence.cites else ".")


def _filled(paragraph: str, indent: str = "") -> str:
    return textwrap.fill(
        paragraph, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
