"""The metrics of text, a module each."""
