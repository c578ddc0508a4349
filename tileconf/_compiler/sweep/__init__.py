"""Sweeps: the rules applied to whole sets of points at once."""
