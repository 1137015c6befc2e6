"""Results laid out as styled lines of text, the same on screen and in what the commands print."""
