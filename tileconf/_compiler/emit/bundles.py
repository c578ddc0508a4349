"""Groups kernels into bundles, so that one compile instantiates the templates that they share only once.

Each kernel has an address: the hashes of its layers' keys, outermost first. A set of kernels that is too
large for one bundle is split at the first bit in which their addresses differ. So kernels that share most
stay together longest, and a new kernel changes only the bundle that it falls into.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import TypeVar

from tileconf._ops.building import Layer

T = TypeVar("T")

# More kernels would save little, and leave a big table too few files for a large machine's cores.
DEFAULT_SIZE = 24
# It leaves room under 2 GB for the error of the estimates. A larger size raises it in proportion.
_MOST_MEGABYTES = 1800
_HASH_BYTES = 12


def bundles_of(
    kernels: Mapping[str, T], layers_of: Callable[[T], Sequence[Layer]], size: int
) -> list[list[T]]:
    """The kernels are given by their ids, in any order. They have one op, target and set of flags."""
    most_megabytes = _MOST_MEGABYTES * max(1, size / DEFAULT_SIZE)
    by_address = {_address(layers_of(kernel), id_): kernel for id_, kernel in kernels.items()}

    def split(addresses: list[int]) -> list[list[T]]:
        if len(addresses) <= size:
            members = [by_address[address] for address in addresses]
            if len(members) == 1 or megabytes(map(layers_of, members)) <= most_megabytes:
                return [members]
        low_bits = (addresses[0] ^ addresses[-1]).bit_length() - 1
        middle = bisect_left(addresses, addresses[-1] >> low_bits << low_bits)
        return split(addresses[:middle]) + split(addresses[middle:])

    return split(sorted(by_address)) if kernels else []


def megabytes(kernels: Iterable[Sequence[Layer]]) -> float:
    """An estimate of the peak memory of one compile of the kernels with these layers."""
    shared: dict[tuple[str, ...], float] = {}
    own = 0.0
    for *outer, last in kernels:
        own += last.megabytes
        path: tuple[str, ...] = ()
        for layer in outer:
            path += (layer.key,)
            shared[path] = max(layer.megabytes, shared.get(path, 0))
    return own + sum(shared.values())


def _address(layers: Sequence[Layer], kernel_id: str) -> int:
    hashes = [*(_hash_of_key(layer.key) for layer in layers[:-1]), _hash(kernel_id)]
    return int.from_bytes(b"".join(hashes), "big")


def _hash(text: str) -> bytes:
    return sha256(text.encode()).digest()[:_HASH_BYTES]


_hash_of_key = lru_cache(maxsize=4096)(_hash)
