"""One account of the errors: each has one cause, or none."""
