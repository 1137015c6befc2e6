"""The review: tags, notes, corrections and the random queue."""
