"""Converts other tools' files to tables, and back."""
