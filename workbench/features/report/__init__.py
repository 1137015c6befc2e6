"""A run's metrics, with their intervals and baselines."""
