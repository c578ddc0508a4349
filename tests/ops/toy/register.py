"""A pytest plugin that registers the toy, which must happen before the compiler is imported."""

from tileconf._ops.registry import register

register("toy", "ops.toy")
