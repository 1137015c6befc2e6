"""Findings that go beyond the metrics."""
