"""Which words a generator gets wrong, and where."""
