"""The contract that an op fulfils, and the registry of ops. Every folder in here is an op."""
