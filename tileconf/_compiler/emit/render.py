"""Renders Jinja templates. Their delimiters are `@{ value }@`, and `%%` before a statement."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from tileconf._base.package import PACKAGE
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules import cpp


@cache
def _environment() -> Environment:
    of_ops = PrefixLoader({name: FileSystemLoader(find_op(name).folder) for name in OP_NAMES})
    environment = Environment(
        loader=ChoiceLoader([FileSystemLoader(PACKAGE / "_compiler" / "emit" / "templates"), of_ops]),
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
    """`template` is a name in emit/templates, or an op's name and then a path in its folder."""
    return _environment().get_template(f"{template}.j2").render(values)
