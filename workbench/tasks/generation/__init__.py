"""Free text, scored against references or by a grader."""
