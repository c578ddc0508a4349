"""The problems that each op's kernels are run on. An op's driver, in cpp/drivers/, reads the same names."""

from tileconf._base.vocabulary import round_up

Problem = dict[str, int]

STRIDE_GAP = 16  # elements between lines; it keeps the widest vector aligned


def extent(tiles: int, tile: int, step: int = 1, ragged: bool = True) -> int:
    """A multiple of `step` that fills that many tiles: if ragged, and `step` allows, the last in part."""
    size = tiles * tile
    inside = range(round_up(size - tile + 1, step), size, step) if ragged else range(0)
    # With an odd count of steps, no wider vector divides it.
    choices = [each for each in inside if each // step % 2] or inside
    return choices[len(choices) * 2 // 3] if choices else round_up(size, step)
