"""8-bit GEMM with row-wise or block scales, on the four device ops of classic CK that AITER ships."""
