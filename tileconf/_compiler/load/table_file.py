"""Reads one table file into rows, with defaults merged in, and reports each input error at its place."""

from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from pydantic import ValidationError

from tileconf._base import readers
from tileconf._base.diagnostics import Diagnostic, Kind, Span, listing, nearest, quoted
from tileconf._base.limits import MAX_FAULTS, MAX_FILE_BYTES, MAX_SWEEPS
from tileconf._base.model import M, Model
from tileconf._base.nodes import Node
from tileconf._base.readers import Invalid
from tileconf._compiler.load import document
from tileconf._compiler.load.document import DocumentError
from tileconf._compiler.load.header import Header
from tileconf._ops.fields import Fields
from tileconf._ops.op import Op, Values
from tileconf._ops.registry import OP_NAMES, find_op

_NOTHING: frozenset[str] = frozenset()


class Layer(NamedTuple):
    """The fields that one mapping sets. A row has three: the top level, `defaults` and itself."""

    node: Node
    values: dict[str, Any]
    broken: frozenset[str]  # keys that were meant to be set, but could not be read


def _over(lower: Layer, upper: Layer) -> Layer:
    broken = lower.broken.difference(upper.values) | upper.broken if lower.broken else upper.broken
    return Layer(upper.node, lower.values | upper.values, broken)


class Row(NamedTuple):
    file: "TableFile"
    number: int  # from 0; sweeps count on after the rows
    values: Values
    layers: tuple[Layer, ...]  # the row's own first
    well_formed: bool  # if not, it can still be judged, but stands for no kernel

    @property
    def span(self) -> Span:
        return self.layers[0].node.span

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.span.line}"

    @property
    def tuning(self) -> Hashable:
        """Equal for rows that are written alike but for `when`, as a file reads each spelling once."""
        values = self.values
        return id(self.file), frozenset([(name, id(values[name])) for name in values if name != "when"])

    def locate(self, fields: Sequence[str], *path: str) -> Span:
        """The first of these fields that the row itself writes, else that it inherits; else the row."""
        assert self.file.op is not None
        shorthands = self.file.op.shorthands
        for layer in self.layers:
            for field in fields:
                spellings = [field, *shorthands.get(field, ())]
                spellings += [short for short, meant in shorthands.items() if field in meant]
                for spelling in spellings:
                    if spelling in layer.node.plain:
                        return layer.node.locate((spelling, *path), key=bool(path))
        return self.span

    def diagnostic(
        self, code: str, kind: Kind, message: str, span: Span | None = None, **details: Any
    ) -> Diagnostic:
        return Diagnostic(code, kind, message, self.file.path, span or self.span, row=self.number, **details)


class TableFile:
    """`op` is None if the file could not be read that far."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.text = ""
        self.op: Op[Any] | None = None
        self.header = Header.read({})
        self.rows: list[Row] = []
        self.sweeps: list[Row] = []  # their values are Choices
        self.diagnostics: list[Diagnostic] = []
        self._known: dict[tuple[str, Hashable], Any] = {}  # what a row's field made of a text
        try:
            self._read(data)
        except DocumentError as error:
            self._report(error.code, str(error), error.span)
        self._known.clear()

    @property
    def name(self) -> str:
        return self.header.name or self.header.op

    @property
    def usage(self) -> str:
        return self.header.usage or ("candidates" if "sweeps" in self.header.model_fields_set else "dispatch")

    def locate(self, key: str) -> Span:
        return self.root.locate((key if key in self.root.value else "op",))

    def _report(self, code: str, message: str, span: Span, row: int | None = None) -> None:
        self.diagnostics.append(Diagnostic(code, Kind.INPUT, message, self.path, span, row=row))

    def _read(self, data: bytes) -> None:
        if len(data) > MAX_FILE_BYTES:
            message = f"the file is larger than the limit of {MAX_FILE_BYTES} bytes; split the table"
            raise DocumentError("limit", message, Span())
        try:
            self.text = document.decode(data)
        except DocumentError:
            self.text = document.decode(data, "replace")
            raise
        self.root, self._duplicate_keys = document.parse(self.text)
        top = self._read_header()
        if top is not None:
            self.op = find_op(self.header.op)
            self._read_entries(self.op, top)
        for fault in self._duplicate_keys:
            self._report(fault.code, str(fault), fault.span)

    def _read_header(self) -> Layer | None:
        root = self.root
        if root.keys is None or not root.keys.keys() & {"tileconf", "op", "rows", "sweeps"}:
            raise DocumentError("not-a-table", "not a tile table: those start with `tileconf: 1`", root.span)
        unread = dict.fromkeys(root.plain.keys() & {"defaults", "rows", "sweeps"})
        self.header, broken = self._validate(Header, root, root.plain | unread, None)
        if newer := [each for each in self.diagnostics if each.code == "format-version"]:
            self.diagnostics = newer  # What the other keys mean in that version is not known.
            return None
        hints = {"tileconf": "`tileconf: 1`", "op": f"`op` ({listing(OP_NAMES)})"}
        if "sweeps" not in {*root.keys, *broken}:
            hints["rows"] = "`rows` or `sweeps`"
        for key, hint in hints.items():
            if key not in root.keys and key not in broken:
                self._report("missing-field", f"missing {hint}", root.span._replace(width=1))
        if broken & {"name", "usage"}:
            # Under the defaults its rows would clash with another table's, or with each other.
            usage = "candidates" if "usage" in broken else self.header.usage
            self.header = self.header.model_copy(update={"name": self.path, "usage": usage})
        if not self.header.op:
            return None
        values = {"targets": self.header.targets} if self.header.targets else {}
        unknown = {"*"} if "defaults" in broken else set()
        return Layer(
            root, values, broken.difference(Header.model_fields.keys() - {"targets", "ck"}) | unknown
        )

    def _read_entries(self, op: Op[Any], top: Layer) -> None:
        rows, sweeps = self._entries("row"), self._entries("sweep")
        if len(sweeps) > MAX_SWEEPS:
            message = f"{len(sweeps)} sweeps, and the limit is {MAX_SWEEPS}; split the file"
            raise DocumentError("limit", message, self.root.locate(("sweeps",), key=True))
        swept = op.fields
        if sweeps:
            from tileconf._compiler.load.choices import sweep_fields

            swept = sweep_fields(op.fields)
        inherited = [top]
        defaults = self.root.value.get("defaults")
        if defaults is not None and defaults.value is not None:
            inherited.insert(0, self._layer(op, op.fields if rows else swept, defaults, None))
        self.rows = self._read_rows(op, op.fields, dict(enumerate(rows)), inherited)
        self.sweeps = self._read_rows(op, swept, dict(enumerate(sweeps, len(rows))), inherited)

    def _entries(self, noun: str) -> list[Node]:
        """Of two keys, one may be left empty."""
        given = {key: self.root.value.get(f"{key}s") for key in ("row", "sweep")}
        if (node := given[noun]) is None:
            return []
        entries = [node] if node.keys else node.value
        if isinstance(entries, list) and entries:
            return entries
        if entries or not any(other and other.value for other in given.values()):
            error = readers.unexpected(node.value, f"a list of at least one {noun}")
            self._report("bad-value", str(error), self.root.locate((f"{noun}s",)))
        return []

    def _read_rows(
        self, op: Op[Any], model: type[Fields], nodes: dict[int, Node], inherited: list[Layer]
    ) -> list[Row]:
        rows = []
        lacking: dict[tuple[str, ...], list[tuple[int, Node]]] = {}
        base = reduce(_over, inherited[::-1])
        required = set(op.required)
        for number, node in nodes.items():
            faults_before = len(self.diagnostics)
            if faults_before > MAX_FAULTS:
                message = f"more than the limit of {MAX_FAULTS} faults; the file is not read past this row"
                raise DocumentError("limit", message, node.span)
            layers = (self._layer(op, model, node, number), *inherited)
            _, values, broken = _over(base, layers[0])
            if (
                not values.keys() >= required
                and "*" not in broken
                and (missing := required - {*values, *broken})
            ):
                lacking.setdefault(tuple(key for key in op.required if key in missing), []).append(
                    (number, node)
                )
            elif broken <= {"when"}:
                well_formed = not broken and len(self.diagnostics) == faults_before
                rows.append(Row(self, number, values, layers, well_formed))
        self._report_missing(op, lacking, len(nodes), "row" if model is op.fields else "sweep")
        return rows

    def _report_missing(
        self, op: Op[Any], lacking: dict[tuple[str, ...], list[tuple[int, Node]]], rows: int, noun: str
    ) -> None:
        for missing, places in lacking.items():
            fields = listing((f"`{name}`" for name in op.with_shorthands(missing)), "and")
            message = f"the {noun} is missing {fields}"
            if len(places) == rows > 1:
                message, places = f"every {noun} is missing {fields}; `defaults` can set it", places[:1]
            for number, node in places:
                self._report("missing-field", message, node.span, number)

    def _layer(self, op: Op[Any], model: type[Fields], node: Node, number: int | None) -> Layer:
        if not isinstance(node.plain, dict):
            self._report(
                "bad-value", str(readers.unexpected(node.plain, "a mapping of row fields")), node.span, number
            )
            return Layer(node, {}, frozenset("*"))
        values, broken = self._read_fields(model, node, number, self._known if model is op.fields else {})
        if op.shorthands:
            values = op.expand_shorthands(values)
            broken = frozenset(op.expand_shorthands(dict.fromkeys(broken)))
        return Layer(node, values, broken)

    def _read_fields(
        self, model: type[Fields], node: Node, row: int | None, known: dict[tuple[str, Hashable], Any]
    ) -> tuple[dict[str, Any], frozenset[str]]:
        """Rows repeat each other's values, so the model sees each only once. `when` seldom repeats."""
        values = {}
        unseen = {}
        for key, value in node.plain.items():
            spelling = key, value if type(value) is str else None if key == "when" else (repr(value),)
            if spelling[1] is not None and spelling in known:
                values[key] = known[spelling]
            else:
                unseen[key] = spelling
        if not unseen:
            return values, _NOTHING
        faults_before = len(self.diagnostics)
        fields, broken = self._validate(model, node, {key: node.plain[key] for key in unseen}, row)
        values |= fields.written()
        if len(self.diagnostics) == faults_before:
            for key, spelling in unseen.items():
                known[spelling] = values[key]
        return values, broken

    def _validate(
        self, model: type[M], node: Node, data: dict[str, Any], row: int | None
    ) -> tuple[M, frozenset[str]]:
        """The model of the fields that are valid, and the names of the others."""
        try:
            return model.read(data), _NOTHING
        except ValidationError as error:
            details = error.errors(include_url=False)
        if len(details) > MAX_FAULTS:
            raise DocumentError("limit", f"more than the limit of {MAX_FAULTS} unknown keys", node.span)
        broken = set()
        for detail in details:
            key = str(detail["loc"][0])
            value = data.pop(key)
            if key in model.model_fields:
                invalid = detail["ctx"]["error"]
                if key in readers.ALTERNATIVES and (readable := _readable_alternatives(value, invalid)):
                    data[key] = readable
                else:
                    broken.add(key)
            else:
                invalid, meant = _stray_key(key, value, model)
                broken |= {name for name in meant if name not in node.value or name == key}
            for each in invalid.each():
                message = str(each) if each.at_key else f"{key}: {each}"
                self._report(each.code, message, node.locate((key, *each.path), key=each.at_key), row)
        return model.read(data), frozenset(broken)


def _readable_alternatives(value: object, invalid: Invalid) -> list[object]:
    """One misspelt target or dtype does not keep the others from being judged."""
    if not isinstance(value, list) or not invalid.path:
        return []
    unreadable = {each.path[0] for each in invalid.each()}
    return [item for index, item in enumerate(value) if index not in unreadable]


def _stray_key(key: str, value: object, model: type[Model]) -> tuple[Invalid, list[str]]:
    """The fault, and the field that was probably meant."""
    if model is Header and any(key in find_op(name).fields.model_fields for name in OP_NAMES):
        return Invalid(f"`{key}` is a row field; move it into `defaults`", "unknown-key", at_key=True), [key]
    if key in model.lacked_keys:
        return readers.unknown_key(key, model.model_fields, model.lacked_keys), []
    if (whole := model.part_keys.get(key)) in model.model_fields:
        message = f"CK's `{key}` is a part of `{whole}`, which is written MxNxK"
        return Invalid(message, "unknown-key", at_key=True), []
    guess = nearest(key, model.model_fields)
    if guess is None and value is None and ":" not in key:
        message = f"{quoted(key)} has no key; inside braces a comma ends a value, so put a list in brackets"
        return Invalid(message, "unknown-key", at_key=True), []
    return readers.unknown_key(key, model.model_fields), [guess] if guess else []
