"""Results as tables and styled lines, the same on screen, in a command and in the HTML report."""
