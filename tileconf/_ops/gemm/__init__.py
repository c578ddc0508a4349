"""CK Tile universal GEMM."""
