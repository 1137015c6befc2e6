"""Short answers: finding one in an output, scoring it, and saying why it is wrong."""
