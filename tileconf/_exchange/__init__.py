"""Imports other tools' files as tables: reads their rows, judges them, and writes the legal ones."""
