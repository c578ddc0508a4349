"""The compiler from tables to C++. Its passes are load, sweep and check, and then emit or fix."""
