"""Reading files into a run: columns with roles, exactly as they were written."""
