"""Gold labels that are likely wrong."""
