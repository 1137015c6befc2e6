"""Taggers: entities and slots as spans, and tags with no scheme token by token."""
