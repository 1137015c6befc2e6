"""Topics: examples that are alike, by their words or their embeddings, where no column says so."""
