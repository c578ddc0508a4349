"""Grouped GEMM with fixed N and K, on the two device ops of classic CK."""
