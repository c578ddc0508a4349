"""What a rule is, the Python subset that rules are written in, and its back ends: C++ and sweeps."""
