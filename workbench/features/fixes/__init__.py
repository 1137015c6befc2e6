"""What the next round of training needs, by ID."""
