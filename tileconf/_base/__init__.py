"""The lowest layer: diagnostics, shared types, parsers of field values, and boxes of problems."""
