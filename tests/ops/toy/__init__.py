"""A toy op, which reduces each row of a matrix. It shows that an op needs no edit to the package."""
