"""Outputs that are JSON: finding it, and setting it against gold field by field."""
