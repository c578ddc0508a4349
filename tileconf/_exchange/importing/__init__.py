"""Other tools' files to a table: read entries, judge them, and write what is legal."""
