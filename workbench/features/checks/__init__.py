"""What to doubt first."""
