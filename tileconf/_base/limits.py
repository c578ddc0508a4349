"""The limits on the size of a table file. Each is enforced before the work that it bounds is done."""

MAX_FILE_BYTES = 48 * 2**20
MAX_DEPTH = 32
MAX_ITEMS = 250_000  # in one list or mapping

# Keys and values count with every alias expanded. A list or mapping costs twice a scalar, and counts so.
MAX_VALUES = 6_000_000
MAX_ROW_VALUES = 160_000  # also what aliases may add to a small file
MAX_ALIAS_GROWTH = 10  # times what is written out

MAX_FAULTS = 20_000  # of the input

# The kernels that its rows may stand for grow with their number, so that a short file is soon done with.
FREE_KERNELS = 100_000
KERNELS_PER_ROW = 32
MAX_KERNELS = 1_000_000

MAX_SWEEPS = 1_000
MAX_POINTS = 1_000_000_000  # in its sweeps
MAX_SURVIVORS = 1_000_000

MAX_FIX_SEARCHES = 2000  # in a table, at some milliseconds each; rows that differ only in `when` share one
