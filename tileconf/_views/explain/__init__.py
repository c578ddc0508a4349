"""Writes the text of `tileconf explain` and of the rule reference."""
