"""Generates the output of `build`. Emitters return text; only writer.py touches the disk."""
