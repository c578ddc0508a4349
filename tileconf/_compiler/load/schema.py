"""The JSON Schema of a table file, for editors. It knows the keys and values, but not the rules."""

import json

from tileconf._base import readers
from tileconf._base.model import Model
from tileconf._base.readers import Schema
from tileconf._compiler.load.choices import sweep_fields
from tileconf._compiler.load.header import Header
from tileconf._ops.registry import OP_NAMES, find_op

_LONGEST_REPEATED = 200  # characters


def table_schema() -> str:
    definitions = {name: _row(name, is_sweep=False) for name in OP_NAMES}
    parts: dict[str, str] = {}
    for name in OP_NAMES:
        sweep = _row(name, is_sweep=True)
        fields = {key: _with_references(field, parts) for key, field in sweep["properties"].items()}
        definitions[f"{name}_sweep"] = sweep | {"properties": fields}
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "tileconf table",
        "description": "A tile table for Composable Kernel. `tileconf check` also applies the rules.",
        **_closed_object(Header),
        "required": ["tileconf", "op"],
        "anyOf": [{"required": [key], "properties": {key: {"minItems": 1}}} for key in ("rows", "sweeps")],
        "allOf": [_rows_of(name) for name in OP_NAMES],
        "definitions": definitions | {name: json.loads(text) for text, name in parts.items()},
    }
    return json.dumps(schema, indent=1) + "\n"


def _with_references(schema: Schema, parts: dict[str, str]) -> Schema:
    """A set's schema repeats its value's many times over, so long parts move to `parts`: names by text."""

    def refer(part: Schema) -> Schema:
        text = json.dumps(part := _with_references(part, parts))
        if len(text) <= _LONGEST_REPEATED:
            return part
        return {"$ref": f"#/definitions/{parts.setdefault(text, f'part_{len(parts)}')}"}

    shortened = dict(schema)
    if "anyOf" in schema:
        shortened["anyOf"] = list(map(refer, schema["anyOf"]))
    if "items" in schema:
        shortened["items"] = refer(schema["items"])
    if "properties" in schema:
        shortened["properties"] = {key: refer(part) for key, part in schema["properties"].items()}
    return shortened


def _closed_object(model: type[Model]) -> Schema:
    properties = {name: reader.schema() for name, reader in model.readers().items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _row(op_name: str, *, is_sweep: bool) -> Schema:
    op = find_op(op_name)
    row = _closed_object(sweep_fields(op.fields) if is_sweep else op.fields)
    row["properties"]["allow"]["properties"] = {
        code: {"type": "string", "description": f"Why this row may break: {rule.summary}."}
        for code, rule in op.rules.rules.items()
    }
    return row


def _rows_of(op_name: str) -> Schema:
    row, sweep = ({"$ref": f"#/definitions/{name}"} for name in (op_name, f"{op_name}_sweep"))
    return {
        "if": {"properties": {"op": {"pattern": f"^{readers.any_case([op_name])}$"}}, "required": ["op"]},
        "then": {
            "properties": {
                "rows": {"type": "array", "items": row},
                "sweeps": {"type": "array", "items": sweep},
            },
            "if": {"required": ["rows"], "properties": {"rows": {"minItems": 1}}},
            "then": {"properties": {"defaults": {"anyOf": [row, {"type": "null"}]}}},
            "else": {"properties": {"defaults": {"anyOf": [sweep, {"type": "null"}]}}},
        },
    }
