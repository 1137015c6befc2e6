"""Cutting, normalising, aligning and masking text."""
