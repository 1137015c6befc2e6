"""What a task must provide, and what it may offer besides."""
