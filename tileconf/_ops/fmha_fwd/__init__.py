"""CK Tile FMHA forward."""
