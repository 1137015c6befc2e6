"""A vector for each example, from a sentence encoder or from the user's own file."""
