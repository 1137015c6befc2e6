"""What serves every task: one package a feature, from its search to its table."""
