"""As draw.py, with block scales alone. Few of its own draws have them, as few such tiles are legal."""

from ops.quant_gemm.draw import main

if __name__ == "__main__":
    main(["1x128x128"])
