"""CK Tile FMHA backward, the dQ/dK/dV kernel."""
