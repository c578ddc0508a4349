"""Compiles kernels with a real HIP compiler, and compares the result with what `check` predicted."""
