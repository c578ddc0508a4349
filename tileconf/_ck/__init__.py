"""Models Composable Kernel and the GPUs, for every op to build on."""
