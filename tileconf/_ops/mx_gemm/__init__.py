"""Block-scaled (MX) GEMM."""
