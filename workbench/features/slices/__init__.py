"""Where the errors concentrate."""
