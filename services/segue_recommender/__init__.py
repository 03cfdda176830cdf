"""Answers requests from a snapshot in memory and the listener's live state."""
