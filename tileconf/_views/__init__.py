"""Commands that answer questions about checked tables: lookup, diff, explain and report."""
