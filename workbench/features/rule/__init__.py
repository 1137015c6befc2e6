"""From a threshold to a rule that can be saved: candidates, the gaps between groups, and the file."""
