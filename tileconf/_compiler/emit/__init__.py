"""From checked tables to files. Emitters return text; only writer.py touches the disk."""
