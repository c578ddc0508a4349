"""The compiler from tables to C++. Its stages import only earlier ones: load, sweep, check, emit."""
