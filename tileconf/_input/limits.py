"""What one file may stand for."""

MAX_SWEEPS = 1_000
MAX_POINTS = 1_000_000_000  # in its sweeps
MAX_SURVIVORS = 1_000_000
