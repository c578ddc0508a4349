"""What a change to the tables means."""
