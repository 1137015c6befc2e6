"""Examples as they are listed, shown in full and exported."""
