"""What a rule is, how rules run in Python, and how they become C++."""
