"""Writes a comparison as a short comment for a pull request, with what is lost first."""

import re
from collections.abc import Iterator, Sequence

from tileconf._base.diagnostics import Diagnostic, counted, printable
from tileconf._views.diff.as_text import Paragraph, kernel_paragraphs, move_paragraphs, summary
from tileconf._views.diff.rebuild import Rebuild
from tileconf._views.diff.tables import TableChange

# Together these keep a comment below GitHub's limit of 65,536 characters.
_MOST_ITEMS = 6
_MOST_DETAILS = 6
_LONGEST_SPAN = 200


def markdown_lines(
    tables: Sequence[TableChange], errors: Sequence[Diagnostic], rebuild: Rebuild | None
) -> Iterator[str]:
    """`rebuild` is None if the new tables do not build."""
    yield f"### Tile tables: {summary(tables)}"
    yield from _error_section(errors)
    # A table that comes or goes is one item, and not one for each of its rows.
    edited = [table for table in tables if table.kind == "changed"]
    moves = [(table, each) for table in edited for each in move_paragraphs(table.moves)]
    lost = [
        f"Every problem of {_code(each.name)}" for each in tables if each.kind == "removed" and each.moves
    ]
    lost += (_item(table, each) for table, each in moves if each.kind == "lost")
    yield from _section("Lost: problems that had a row, and now have none", lost)
    yield from _section(
        "Tables", [_table_item(table) for table in tables if table.kind != "changed" or table.settings]
    )
    yield from _section(
        "Kernels", [_item(table, each) for table in edited for each in kernel_paragraphs(table.kernels)]
    )
    yield from _section(
        "Problems that move", [_item(table, each) for table, each in moves if each.kind != "lost"]
    )
    yield ""
    yield f"**To compile again:** {_work(rebuild)}."


def not_compared_lines(errors: Sequence[Diagnostic]) -> Iterator[str]:
    yield "### Tile tables: nothing was compared, as some rows cannot be read"
    yield from _error_section(errors)


def _error_section(errors: Sequence[Diagnostic]) -> Iterator[str]:
    texts = dict.fromkeys(
        f"{_code(f'{each.file}:{each.line}')} {each.code}: {_code(each.message)}" for each in errors
    )
    return _section("Errors", list(texts))


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield from ("", f"**{title}**", "")
    yield from (f"- {item}" for item in items[:_MOST_ITEMS])
    if len(items) > _MOST_ITEMS:
        yield f"- and {len(items) - _MOST_ITEMS} more, which the text format lists"


def _table_item(table: TableChange) -> str:
    settings = [_code(f"{name}: {old} -> {new}") for name, (old, new) in table.settings.items()]
    details = ", ".join(settings) or counted(len(table.kernels), "kernel")
    return f"{_code(table.name)} is **{table.kind}**: {details}"


def _item(table: TableChange, paragraph: Paragraph) -> str:
    scope, *lines = (line for line in paragraph.lines if line not in paragraph.asides)
    details = [_code(line.strip()) for line in lines[:_MOST_DETAILS]] + ["…"] * (len(lines) > _MOST_DETAILS)
    places = " → ".join(map(_code, paragraph.places))
    return f"**{paragraph.kind}** in {_code(table.name)}, {places}: {_short(scope)}<br>{', '.join(details)}"


def _work(rebuild: Rebuild | None) -> str:
    if rebuild is None:
        return "nothing builds until the errors are mended"
    kernels, bundles, tables = rebuild
    parts = []
    if kernels.changed or bundles.changed:
        in_bundles = f", or {bundles.changed} of {counted(bundles.total, 'bundle')}" if bundles.total else ""
        parts.append(f"{kernels.changed} of {counted(kernels.total, 'kernel file')}{in_bundles}")
    if tables:
        more = f" and {len(tables) - _MOST_ITEMS} more" if len(tables) > _MOST_ITEMS else ""
        parts.append(f"code that includes the headers of {', '.join(map(_code, tables[:_MOST_ITEMS]))}{more}")
    return "; and ".join(parts) or "nothing"


def _code(text: str) -> str:
    """In a code span, a file's name is no link, tag or mention."""
    text = _short(printable(text))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


def _short(text: str) -> str:
    """Cut in the middle, as the end of a path or of a kernel's name says as much as its start."""
    half = _LONGEST_SPAN // 2
    return text if len(text) <= _LONGEST_SPAN else f"{text[:half]}…{text[-half:]}"
