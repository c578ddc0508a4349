"""Compares two versions of the tables: their kernels, and the row that each problem goes to."""
