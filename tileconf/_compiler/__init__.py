"""From YAML to C++: load, check, sweep and emit."""
