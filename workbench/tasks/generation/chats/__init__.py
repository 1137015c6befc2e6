"""Conversations and the traces of agents: their tool calls, why they fail, and their transcripts."""
