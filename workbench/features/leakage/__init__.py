"""What the training data gives away, and what it says about an example."""
