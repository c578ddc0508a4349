"""From rows to judged kernels and diagnostics."""
