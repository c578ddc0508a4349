"""The HTML report. Python gathers the data, and the scripts in page/ draw it."""
