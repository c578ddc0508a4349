"""A sentinel is a tiny kernel that `calibrate` builds and runs, to learn how a CK tree behaves."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Sentinel(NamedTuple):
    """One with no facts is a control: unless it runs right, no failure of the op's others says anything."""

    name: str
    row: Mapping[str, object]  # of one kernel
    # What holds if it runs right. It is built as if these held, so with no workaround. If it fails in the
    # way given below, the opposite holds. Any other failure leaves them unknown.
    facts: Mapping[str, bool]
    fails_on: Callable[[Mapping[str, int]], bool] = lambda problem: True  # for a wrong result
    fails_in: str = ""  # or else for a compile error, with this in its place or its message
