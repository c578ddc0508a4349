"""Compiles kernels with a real HIP compiler, and holds the result against the prediction."""
