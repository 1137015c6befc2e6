"""The review: tags and notes, in one SQLite file that is committed as they are made."""
