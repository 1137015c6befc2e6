"""What a metric is, and the statistics and intervals that all tasks share."""
