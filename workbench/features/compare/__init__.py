"""Whether another run is better, where, and why."""
