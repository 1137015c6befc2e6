"""What the classification and multi-label tasks share."""
