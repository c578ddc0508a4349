"""Reads the JSON sweeps of Tile Engine and the dispatcher, which have the same keys for several GEMM ops."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import Any, NamedTuple

from tileconf._base import readers
from tileconf._base.diagnostics import listing, nearest, quoted
from tileconf._base.importing.json_text import Array, Object
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.source import BadSource, Place
from tileconf._base.readers import BOOLEAN, SIZE, Invalid
from tileconf._base.vocabulary import LARGEST_SIZE
from tileconf._ck import families
from tileconf._ops import tile_engine_names
from tileconf._ops.fields import SCALED_DTYPE, TARGETS
from tileconf._ops.importer import Entry, Importer, Options
from tileconf._ops.registry import find_op

_SHAPES = {"tile": "tile", "warps": "warp", "warp_tile": "warp_tile"}  # a row's field, and its keys' stem

TILE_KEYS = [f"{stem}_{axis}" for stem in _SHAPES.values() for axis in "mnk"]
_BLOCKS = ("tile_config", "trait_config", "streamk_config", "vector_config", "occupancy_config", "problem")
_SYNONYMS = {
    **dict.fromkeys(("gpu_target", "gpu_targets", "gfx_arch", "arch", "architecture"), "targets"),
    **dict.fromkeys(("datatype", "data_type", "datatypes"), "dtype"),
    **{f"kpad{axis}": f"pad_{axis}" for axis in "mnk"},
    "block_per_cu": "k_block_per_cu",
}
_KEYS = (
    *(*TILE_KEYS, "pipeline", "scheduler", "epilogue", "pad_m", "pad_n", "pad_k", "persistent"),
    *("reduction_strategy", "vector_size_a", "vector_size_b", "vector_size_c", "k_block_per_cu"),
    *("targets", "dtype", "layout", "variant"),
    *(f"{kind}_{operand}" for kind in ("layout", "datatype") for operand in "abc"),
)
# Keys that say nothing about the kernel.
_REMARKS = r"_.*|\$.*|comment.*|description|kernel_set_name|name|version|block_size|split_k"
# Keys that say nothing as long as they have this value.
_NEUTRAL = {"permute_n": "false", "num_wave_groups": "1", "structured_sparsity": "false"}
_ATTENTION = "attention (FMHA)"
_NO_TILES = (
    f"a sweep for {_ATTENTION}, which holds no tiles that a table can take; "
    "import the generator's script, or the names of the kernels"
)
_GIVEAWAYS = {
    families.CONVOLUTION: r"ndim.*|num_groups_to_merge|conv_.*",
    families.QUANTISED: r".*quant.*|group_size_[mnk]|profile",
    _ATTENTION: r"hdim.*|tile_[mnk][01]|bm0|mask|dbias|dropout|deterministic",
    "pooling": r"reduce_op|pooling_dim|thread_tile_m",
}
_WIDTH = readers.integer(0, LARGEST_SIZE)
_STRATEGY = readers.choice("reduction strategy", tile_engine_names.STRATEGIES)


class _Setting(NamedTuple):
    place: Place
    value: Any


def read_sweep(importer: Importer, document: Any, options: Options, ledger: Ledger) -> list[Entry] | None:
    if not isinstance(document, Object) or not document.keys() & {"tile_config", "trait_config", "tile_m"}:
        return None
    reader = _Reader(importer, document, ledger)
    op, is_asked = importer.op, options.op == importer.op.name
    is_scaled = reader.is_scaled(options) or (options.op and find_op(options.op).has_block_scales)
    if not is_asked and bool(is_scaled) != op.has_block_scales:
        return None
    try:
        reader.refuse_other_families(by_folder=not is_asked)
        fields = reader.fields()
    except LeftOut as reason:
        ledger.refuse(reader.giveaway, reason)
        return []
    fields |= options.complete(op, document.place, ledger, **reader.keys())
    return [Entry(document.place, op.name, fields, kind="sweep")]


class _Reader:
    def __init__(self, importer: Importer, document: Object, ledger: Ledger) -> None:
        self.op = importer.op
        self.unwritten = importer.unwritten
        self.readers = importer.op.fields.readers()
        self.document = document
        self.ledger = ledger
        self.giveaway = document.place
        self.settings: dict[str, _Setting] = {}
        folders = os.path.abspath(document.place.file).split(os.sep)
        self.op_folder = folders[-3] if len(folders) > 2 and folders[-2] == "configs" else ""
        for key in _BLOCKS:
            if not isinstance(document.get(key, document), Object):
                raise BadSource(
                    document.places[key], f"{key}: {readers.unexpected(document[key], 'a mapping')}"
                )
        for key, setting in _settings(document):
            if (first := self.settings.setdefault(key, setting)).value != setting.value:
                raise BadSource(
                    setting.place, f"{quoted(key)} contradicts line {first.place.line}", "duplicate-key"
                )

    def is_scaled(self, options: Options) -> bool:
        """Only its folder, its variant or a type narrower than a byte marks a sweep as block-scaled."""
        dtypes = {
            *options.dtype,
            *self._words("dtype"),
            *self._words("datatype_a"),
            *self._words("datatype_b"),
        }
        is_narrow = any(re.search("fp?[46]$|mx", dtype) for dtype in dtypes)
        return is_narrow or not families.SCALED_OPS.isdisjoint((self.op_folder, *self._words("variant")))

    def _words(self, key: str) -> list[str]:
        return [str(item).lower() for _, item in _items(*self.settings[key])] if key in self.settings else []

    def refuse_other_families(self, *, by_folder: bool) -> None:
        # `fwd` and `bwd` are variants of both attention and convolution, so the other keys speak first.
        for key in sorted(self.settings, key="variant".__eq__):
            family = next((name for name, keys in _GIVEAWAYS.items() if re.fullmatch(keys, key)), None)
            words = " ".join(self._words(key))
            if key == "permute_n" and "true" in words:
                family = families.PRESHUFFLE
            elif key == "layout" and re.search("hw|gnw|nwg", words):
                family = families.CONVOLUTION
            elif (
                key == "variant" and words not in families.PLAIN_VARIANTS and words not in families.SCALED_OPS
            ):
                family = self._family_of_variant(words)
            if family:
                self.giveaway = self.settings[key].place
                if family == _ATTENTION:
                    raise LeftOut(Fate.OTHER_FAMILY, _NO_TILES)
                raise families.foreign(f"a sweep for {family}")
        # Tile Engine's other ops have the very same keys, and tell their files apart by folder.
        is_op = re.fullmatch(families.OP_FOLDER, self.op_folder)
        if (
            by_folder
            and is_op
            and self.op_folder not in families.SCALED_OPS
            and (family := families.family_of(self.op_folder))
        ):
            message = f"its folder makes this a sweep for {family}; --op {self.op.name} reads it all the same"
            raise LeftOut(Fate.OTHER_FAMILY, message)

    def _family_of_variant(self, words: str) -> str:
        if re.search("forward|backward|_data|_weight", words) or (
            words in ("fwd", "bwd") and "tile_m" in self.settings
        ):
            return families.CONVOLUTION
        return (
            _ATTENTION
            if re.search("fwd|bwd|kv|prefill", words)
            else families.family_of(words) or quoted(words)
        )

    def fields(self) -> dict[str, Any]:
        fields = {"pipeline": self._known_words("pipeline")}
        self._report_other_keys()
        if missing := [key for key in TILE_KEYS if key not in self.settings]:
            place = self.document.places.get("tile_config", self.document.place)
            raise BadSource(place, f"tile_config is missing {listing(missing, 'and')}", "missing-field")
        for field, stem in _SHAPES.items():
            axes = {axis: self._sizes(f"{stem}_{axis}") for axis in "mnk"}
            is_point = all(isinstance(size, int) for size in axes.values())
            fields[field] = "x".join(map(str, axes.values())) if is_point else axes
        pads = {axis: self._one_or_list(f"pad_{axis}", BOOLEAN.read, False) for axis in "mnk"}
        widths = {operand: self._one_or_list(f"vector_size_{operand}", _width, "0") for operand in "abc"}
        if any(width != "0" for width in widths.values()) and any(pad is not True for pad in pads.values()):
            message = (
                "the dispatcher pads every kernel with a fixed width; the table keeps the pads as written"
            )
            self.ledger.warn(self.document.place, "vector-pads", message)
        variant = "".join(self._values("variant", str))
        is_stream_k = "streamk_config" in self.document or re.search("stream_?k", variant + self.op_folder)
        fields |= {
            "scheduler": self._known_words("scheduler"),
            "epilogue": self._known_words("epilogue"),
            "pad": pads["m"] if all(pad is pads["m"] for pad in pads.values()) else pads,
            "persistent": self._one_or_list("persistent", BOOLEAN.read, False),
            "stream_k": self._one_or_list(
                "reduction_strategy", _STRATEGY.read, "atomic" if is_stream_k else "none"
            ),
            "vector": "native" if all(width == "0" for width in widths.values()) else widths,
            "blocks_per_cu": self._one_or_list("k_block_per_cu", SIZE.read, 1),
        }
        for name in [name for name in fields if name not in self.readers]:
            value, plain = fields.pop(name), tile_engine_names.UNWRITTEN[name]
            message = f"a row of {self.op.name} has no `{name}`"
            if value != plain and not (isinstance(value, tuple) and plain in value):
                raise LeftOut(Fate.UNREADABLE, message)
            if value != plain:
                self.ledger.warn(
                    self.document.place, Fate.UNREADABLE.code, f"{message}; those points are left out"
                )
        return {name: value for name, value in fields.items() if value is not None}

    def keys(self) -> dict[str, tuple[Any, ...]]:
        """The targets, dtypes and layouts that the file gives."""
        read_layouts = self.readers["layout"].read
        letter = readers.choice("layout", {"r": "r", "c": "c"})
        letters = product(*(self._values(f"layout_{operand}", letter.read) for operand in "abc"))
        a, b, c = (self._values(f"datatype_{operand}", SCALED_DTYPE.read) for operand in "abc")
        return {
            "targets": tuple(
                dict.fromkeys(t for some in self._values("targets", TARGETS.read) for t in some)
            ),
            "dtype": tuple(map(str, self._values("dtype", SCALED_DTYPE.read)))
            or tuple(
                tile_engine_names.spell_types(*types, SCALED_DTYPE) for types in product(a, b, c or [None])
            ),
            "layout": tuple(str(each) for some in self._values("layout", read_layouts) for each in some)
            or tuple(map("".join, letters)),
        }

    def _report_other_keys(self) -> None:
        for key, (place, value) in self.settings.items():
            if key in _KEYS or [str(item).lower() for _, item in _items(place, value)] == [_NEUTRAL.get(key)]:
                continue
            if family := families.family_of(key.removesuffix("_config")):
                message = f"{quoted(key)} is for {family}; only the rest is imported"
                self.ledger.warn(place, Fate.OTHER_FAMILY.code, message)
            elif guess := nearest(key, (*_KEYS, *_BLOCKS), cutoff=0.85):
                raise BadSource(place, f"unknown key {quoted(key)}; did you mean '{guess}'?", "unknown-key")
            else:
                self.ledger.warn(
                    place, "unknown-key", f"{quoted(key)} has no field in a table, and is ignored"
                )

    def _known_words(self, key: str) -> Any:
        """Upstream has more values than tileconf can judge. Those are left out, and the rest is kept."""
        if key not in self.settings:
            return self.unwritten.get(key)  # None where the op derives it
        words, refused = [], []
        for place, word in self._read(key, lambda value: readers.as_text(value, f"a {key}").lower()):
            if family := families.family_of(word):
                refused.append((place, families.foreign(f"{key} {quoted(word)} is for {family}")))
                continue
            try:
                self.readers[key].read(word)
                words.append(word)
            except Invalid as error:
                fate = Fate.OTHER_FAMILY if families.lacks_pipeline(word) else Fate.UNREADABLE
                refused.append((place, LeftOut(fate, str(error))))
        for place, reason in refused:
            self.ledger.warn(place, reason.fate.code, str(reason))
        if not words:
            self.giveaway, reason = refused[0]
            raise reason
        return _one_or_list(words)

    def _sizes(self, key: str) -> Any:
        place, value = self.settings[key]
        if not isinstance(value, Object) or value.get("values") is not None:
            return _one_or_list(self._values(key, SIZE.read))
        bounds = {
            name: self._checked(value.places[name], key, SIZE.read, value[name]) for name in _bounds(value)
        }
        if not bounds.keys() >= {"min", "max"}:
            raise BadSource(place, f"{key} needs `values`, or `min` and `max`", "missing-field")
        whole = range(bounds["min"], bounds["max"] + 1, bounds.setdefault("step", 1))
        excluded = sorted(size for size in self._excluded(key, SIZE.read) if size in whole)
        if len(excluded) == len(whole):
            raise BadSource(place, f"{key}: the range holds no value", "bad-value")
        if len(whole) == 1:
            return whole[0]
        return {**bounds, "exclude": tuple(map(str, excluded))} if excluded else bounds

    def _one_or_list(self, key: str, read: Callable[[Any], Any], default: object) -> Any:
        return _one_or_list(self._values(key, read) or [default])

    def _values(self, key: str, read: Callable[[Any], Any]) -> list[Any]:
        return [value for _, value in self._read(key, read)] if key in self.settings else []

    def _read(self, key: str, read: Callable[[Any], Any]) -> list[tuple[Place, Any]]:
        excluded = self._excluded(key, read)
        items = [
            (place, self._checked(place, key, read, item)) for place, item in _items(*self.settings[key])
        ]
        if not (items := [(place, item) for place, item in items if item not in excluded]):
            raise BadSource(self.settings[key].place, f"{key} has no value", "bad-value")
        return items

    def _excluded(self, key: str, read: Callable[[Any], Any]) -> Collection[Any]:
        value = self.settings[key].value
        if not isinstance(value, Object):
            return ()
        for name, place in value.places.items():
            if name not in ("values", "min", "max", "step", "exclude") and not re.fullmatch(_REMARKS, name):
                message = (
                    f"{key}: {readers.unknown('key', name, ('values', 'min', 'max', 'step', 'exclude'))}"
                )
                raise BadSource(place, message, "unknown-key")
        if value.get("exclude") is None:
            return ()
        items = _items(value.places["exclude"], value["exclude"])
        return {self._checked(place, key, read, item) for place, item in items}

    def _checked(self, place: Place, key: str, read: Callable[[Any], Any], value: Any) -> Any:
        try:
            return read(re.sub(r"^([0-9]+)\.0+$", r"\1", value) if isinstance(value, str) else value)
        except Invalid as error:
            raise BadSource(place, f"{key}: {error}", error.code) from None


def _settings(document: Object) -> Iterator[tuple[str, _Setting]]:
    """Which block holds a key differs between upstream's tools, and changes nothing."""
    for block in (document, *(document[key] for key in _BLOCKS if key in document)):
        for written, value in block.items():
            key = _SYNONYMS.get(written, written)
            if key == "dtype" and isinstance(value, Object) and "a" in value:
                for operand in filter(value.__contains__, "abc"):
                    yield f"datatype_{operand}", _Setting(value.places[operand], value[operand])
            elif key not in _BLOCKS and not re.fullmatch(_REMARKS, key, re.DOTALL):
                yield key, _Setting(block.places[written], value)


def _items(place: Place, value: Any) -> list[tuple[Place, Any]]:
    """Tile Engine writes {"values": [...]}, and the dispatcher a bare list or one value."""
    if isinstance(value, Object) and "values" in value:
        place, value = value.places["values"], value["values"]
    return list(zip(value.places, value, strict=True)) if isinstance(value, Array) else [(place, value)]


def _bounds(value: Object) -> list[str]:
    return [name for name in ("min", "max", "step") if value.get(name) is not None]


def _width(value: object) -> str:
    return str(_WIDTH.read(value))


def _one_or_list(values: list[Any]) -> Any:
    """Numbers in a list become text, since three integers would be written as a shape."""
    first, *others = dict.fromkeys(values)
    return tuple(str(each) if type(each) is int else each for each in (first, *others)) if others else first
