"""Applies the fixes that `check` finds to the text of table files."""
