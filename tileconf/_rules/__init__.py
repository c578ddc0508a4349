"""Defines rules, the Python subset that they are written in, and its back ends for C++ and sweeps."""
