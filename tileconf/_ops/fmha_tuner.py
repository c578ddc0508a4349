"""What a fix may do to the features of an attention row, in either pass."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from tileconf._base.boxes import Bounds
from tileconf._ck.fmha_types import FmhaMaskKind
from tileconf._ops.op import Values
from tileconf._ops.tuner import Tuner
from tileconf._rules.rule import Config


class FmhaTuner(Tuner[Config]):
    @abstractmethod
    def pad_spelling(self, pads: tuple[int, ...], /) -> object: ...

    def trimmings(self, values: Values) -> Iterator[dict[str, Any]]:
        """A row for unmasked problems needs no masked variant."""
        if values.get("when", {}).get("mask") == Bounds(0, 0) and "features" in values:
            unmasked = ({**dict(each), "mask": (FmhaMaskKind.NONE,)} for each in values["features"])
            yield {"features": tuple(dict.fromkeys(tuple(each.items()) for each in unmasked))}

    def spelling(self, field: str, value: Any) -> object:
        if field != "features":
            return super().spelling(field, value)
        return _one_or_list(
            [{name: _one_or_list(list(map(self._feature, axis))) for name, axis in each} for each in value]
        )

    def _feature(self, value: Any) -> object:
        if isinstance(value, tuple):
            return self.pad_spelling(value)
        return value if isinstance(value, bool) else str(value)


def _one_or_list(values: list[Any]) -> object:
    return values[0] if len(values) == 1 else values
