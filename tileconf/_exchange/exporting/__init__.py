"""Legal GEMM kernels, in the forms that Tile Engine and the dispatcher read."""
