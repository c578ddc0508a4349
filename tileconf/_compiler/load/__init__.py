"""The front end: finds table files, parses their YAML and validates the fields of each row."""
