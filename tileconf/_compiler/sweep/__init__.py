"""Prunes sweeps: applies the rules to all points of a product of field values at once."""
