"""The kind of each word edit that WER counts."""
