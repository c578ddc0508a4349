"""What every importer reads with: places in a file, JSON, Python scripts, and the ledger of rows."""
