"""What every layer uses: diagnostics, shared types, field readers and boxes of problems."""
