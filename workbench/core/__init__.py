"""What every task and feature is built on."""
