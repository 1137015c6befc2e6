"""Arrays in, numbers out. An undefined number is NaN here, and None once it leaves the workspace."""
