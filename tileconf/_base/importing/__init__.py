"""Support for importers: source positions, parsers for JSON and Python, and the ledger of rows."""
