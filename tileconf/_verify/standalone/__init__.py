"""Builds a HIP program of the user's, with the kernels of their tables, as an executable for the CPU."""
