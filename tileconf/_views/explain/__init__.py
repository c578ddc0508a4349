"""The text of `tileconf explain` and of the rule reference."""
