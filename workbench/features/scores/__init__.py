"""How a per-example score is spread, and which others agree with it."""
