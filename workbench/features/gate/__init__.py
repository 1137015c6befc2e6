"""Requirements that a run must meet, for CI."""
