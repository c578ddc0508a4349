"""The problems that each op's kernels are run on. An op's driver, in cpp/drivers/, reads the same names."""

Problem = dict[str, int]


def just_under(size: int, step: int, tile: int) -> int:
    """A multiple of `step` inside the tile that ends at `size`; if there is none, the next from `size`."""
    ragged = (size - tile // 3 - 1) // step * step
    if ragged <= size - tile:
        ragged = (size - 1) // step * step
    if ragged % (2 * step) == 0 and ragged - step > size - tile:
        ragged -= step  # so that no wider vector divides it
    return ragged if ragged > size - tile else -(-size // step) * step
