"""The sizes that a fix of a toy row may try."""

from tileconf._ops.tuner import Tuner, size_distance

from ops.toy.config import ToyConfig


class ToyTuner(Tuner[ToyConfig]):
    def tuning(self, config):
        return {name: getattr(config, name) for name in ("height", "width", "waves")}

    def options(self, field, config, original):
        return sorted(
            (size_distance(1 << shift, getattr(original, field)), 1 << shift) for shift in range(13)
        )

    def plain_tunings(self, values, config):
        yield {"height": 4, "width": 64, "waves": 1}


TUNER = ToyTuner()
