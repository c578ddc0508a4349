"""What is true of Composable Kernel and the GPUs, whatever the op."""
