"""From files to validated rows."""
