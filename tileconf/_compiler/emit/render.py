"""Jinja, with delimiters that C++ does not use: `@{ value }@`, and `%%` before a statement."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tileconf._base.package import PACKAGE
from tileconf._rules import cpp


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([PACKAGE / "_compiler" / "emit" / "templates", PACKAGE / "_ops"]),
        variable_start_string="@{",
        variable_end_string="}@",
        line_statement_prefix="%%",
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["cpp"] = cpp.literal
    return environment


def render(template: str, /, **values: object) -> str:
    """`template` is a name in emit/templates, or a path from _ops."""
    return _environment().get_template(f"{template}.j2").render(values)
